// C counts numeric keys. Numbers and bigints are their own; strings get codes.

// The values of n4m_dtype_t, by the name of each typed array, which holds across realms.
const DTYPES = {
  Float64Array: 1, Float32Array: 2, Int32Array: 3, BigInt64Array: 4, Int8Array: 64, Int16Array: 65,
  Uint8Array: 66, Uint8ClampedArray: 66, Uint16Array: 67, Uint32Array: 68, BigUint64Array: 69,
};

export function dtypeOf(array) {
  return ArrayBuffer.isView(array) ? DTYPES[array[Symbol.toStringTag]] : undefined;
}

/** The tag holds across realms, where instanceof does not. */
export const isA = (value, type) => Object.prototype.toString.call(value) === `[object ${type}]`;

function refuseItem(labels, index, name) {
  const item = labels[index];
  if (Array.isArray(item) || dtypeOf(item)) {
    throw new TypeError(
      `${name} is nested, but must have one label for each item; with x for it, pass ` +
        "new Map(x) if each row is [id, label], or x.flat().map(String) for rows of [r, g, b] colours, " +
        "or the position of each item's 1 if it is one-hot, or x.flat() for a label image",
    );
  }
  const kind = item === null ? "null" : typeof item;
  throw new TypeError(
    `${name} holds a value of type ${kind} at position ${index}; ` +
      "pass only numbers, only bigints, only strings or only booleans",
  );
}

/** The type that all the items share. Holes count as undefined. */
function kindOf(labels, name) {
  const kind = typeof labels[0];
  if (!["number", "bigint", "string", "boolean"].includes(kind)) refuseItem(labels, 0, name);
  for (let i = 1; i < labels.length; i++) {
    if (typeof labels[i] !== kind) refuseItem(labels, i, name);
  }
  return kind;
}

/** Undefined unless every item is a 32-bit integer: the usual case, checked and copied in one pass. */
function asInt32(labels) {
  const keys = new Int32Array(labels.length);
  for (let i = 0; i < keys.length; i++) {
    const label = labels[i];
    if (typeof label !== "number" || (label | 0) !== label) return undefined;
    keys[i] = label;
  }
  return keys;
}

function encodeBigints(labels, name) {
  for (const Type of [BigInt64Array, BigUint64Array]) {
    const keys = new Type(labels);
    if (labels.every((label, i) => keys[i] === label)) return encodeNumbers(keys);
  }
  throw new RangeError(`${name} does not fit 64-bit integers; pass strings`);
}

const isWhole = (label) => Number.isSafeInteger(label) || typeof label === "bigint";

/** The whole number that a label is or spells, as a bigint; otherwise undefined. */
export function wholeNumberOf(label) {
  if (typeof label !== "string") return isWhole(label) ? BigInt(label) : undefined;
  if (/^-?\d+$/.test(label)) return BigInt(label);
  return label.trim() ? wholeNumberOf(Number(label)) : undefined;
}

/** For a string that spells a number which `keys` holds, a list of that number. */
function heldNumber(keys, label, number = wholeNumberOf(label)) {
  if (typeof label !== "string" || number === undefined) return [];
  return keys.includes(typeof keys[0] === "bigint" ? number : Number(number)) ? [number] : [];
}

// `type` names the typed array that holds what the caller's labels could be.
function encodeNumbers(keys, type = keys[Symbol.toStringTag]) {
  const isBig = type.startsWith("Big");
  const stored = (label) => globalThis[type].of(label)[0];
  return {
    keys,
    kind: "number",
    spellings: (label) => heldNumber(keys, label),
    canHold: (label) =>
      isWhole(label) && stored(isBig ? BigInt(label) : Number(label)) == label,
    keyOf: (label) => label,
    labelOf: isBig ? stored : Number,
  };
}

function codesByNumber(names) {
  const codes = new Map();
  names.map(wholeNumberOf).forEach((number, code) => {
    if (number === undefined) return;
    if (!codes.has(number)) codes.set(number, []);
    codes.get(number).push(BigInt(code));
  });
  return codes;
}

// Sorted names keep ties in the matching from depending on the order of the rows.
function encodeStrings(labels) {
  const names = [...new Set(labels)].sort();
  const codes = new Map(names.map((name, code) => [name, code]));
  const keys = new Int32Array(labels.length);
  for (let i = 0; i < keys.length; i++) keys[i] = codes.get(labels[i]);
  let spelled;
  return {
    keys,
    kind: "string",
    spellings(label) {
      if (!isWhole(label)) return [];
      spelled ??= codesByNumber(names);
      return spelled.get(BigInt(label)) ?? [];
    },
    canHold: (label) => typeof label === "string",
    keyOf: (label) => codes.get(label),
    labelOf: (key) => names[Number(key)],
  };
}

function encodeBooleans(labels) {
  const keys = Uint8Array.from(labels);
  return {
    keys,
    kind: "boolean",
    spellings: (label) => heldNumber(keys, label, new Map([["false", 0n], ["true", 1n]]).get(label)),
    canHold: (label) => [false, true, 0, 1, 0n, 1n].includes(label),
    keyOf: Number,
    labelOf: Boolean,
  };
}

/**
 * A typed array of `keys`, and the ways between a label and its 64-bit key. `spellings` gives the
 * keys that hold a label as another type: "-1" for -1, or the reverse.
 */
export function encode(labels, name) {
  if (dtypeOf(labels)) return encodeNumbers(labels);
  if (!Array.isArray(labels)) {
    throw new TypeError(
      `${name} must be an array, a typed array or a Map; ` +
        "for an object of labels by item, pass new Map(Object.entries(x))",
    );
  }
  const small = asInt32(labels);
  if (small) return encodeNumbers(small, "Float64Array");
  const kind = kindOf(labels, name);
  if (kind === "number") return encodeNumbers(new Float64Array(labels));
  if (kind === "bigint") return encodeBigints(labels, name);
  return kind === "string" ? encodeStrings(labels) : encodeBooleans(labels);
}

export function encodeWeights(weights) {
  const { keys, kind } = encode(weights, "weights");
  if (kind !== "number") throw new TypeError("weights must be whole numbers");
  return keys;
}
