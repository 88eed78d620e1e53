// The WebAssembly instance and its memory. The build writes binary.js: as text in a module, the
// code loads alike in Node, browsers, workers and bundlers.
import binary from "./binary.js";

function answerZero(...addresses) {
  for (const address of addresses) view(Uint32Array, address, 1)[0] = 0;
  return 0;
}

// The C library reads no clock without a progress callback, and sees an empty environment.
const imports = {
  env: { emscripten_notify_memory_growth() {} },
  wasi_snapshot_preview1: new Proxy(
    { environ_sizes_get: answerZero, environ_get: () => 0 },
    { get: (known, name) => known[name] ?? (() => { throw new Error(`${name} is unavailable`); }) },
  ),
};
const bytes = Uint8Array.from(atob(binary), (character) => character.charCodeAt(0));

export const wasm = (await WebAssembly.instantiate(bytes, imports)).instance.exports;
wasm._initialize();

/** Valid only until the next call into C, which may grow the memory. */
export function view(Type, address, length) {
  return new Type(wasm.memory.buffer, address, length);
}

export function readText(address) {
  const rest = view(Uint8Array, address);
  return new TextDecoder().decode(rest.subarray(0, rest.indexOf(0)));
}

/** Allocations that are freed together. */
export class Arena {
  #addresses = [];

  /** The address of a copy of a typed array. */
  copy(array) {
    const address = array.byteLength < 2 ** 31 && wasm.malloc(array.byteLength || 1);
    if (!address) throw new RangeError("out of memory: WebAssembly holds 2 GiB at most");
    this.#addresses.push(address);
    const source = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
    view(Uint8Array, address, source.length).set(source);
    return address;
  }

  text(string, name) {
    if (typeof string !== "string" || string.includes("\0")) {
      throw new TypeError(`${name} must be a string with no NUL`);
    }
    return this.copy(new TextEncoder().encode(`${string}\0`));
  }

  free() {
    for (const address of this.#addresses.splice(0)) wasm.free(address);
  }
}
