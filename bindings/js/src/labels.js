// C counts numeric keys. Numbers and bigints are their own; strings and booleans get codes.

// The values of n4m_dtype_t, by the name of each typed array, which holds across realms.
const DTYPES = {
  Float64Array: 1, Float32Array: 2, Int32Array: 3, BigInt64Array: 4, Int8Array: 64, Int16Array: 65,
  Uint8Array: 66, Uint8ClampedArray: 66, Uint16Array: 67, Uint32Array: 68, BigUint64Array: 69,
};

export function dtypeOf(array) {
  return ArrayBuffer.isView(array) ? DTYPES[array[Symbol.toStringTag]] : undefined;
}

function refuseItem(labels, index, name) {
  const kind = labels[index] === null ? "null" : typeof labels[index];
  throw new TypeError(
    `${name}[${index}] is of type ${kind}; pass only numbers, only bigints, only strings or only booleans`,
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

// `type` names the typed array that holds what the caller's labels could be.
function encodeNumbers(keys, type = keys[Symbol.toStringTag]) {
  const isBig = type.startsWith("Big");
  const stored = (label) => globalThis[type].of(label)[0];
  return {
    keys,
    canHold: (label) =>
      (Number.isSafeInteger(label) || typeof label === "bigint") &&
      stored(isBig ? BigInt(label) : Number(label)) == label,
    keyOf: (label) => label,
    labelOf: isBig ? stored : Number,
  };
}

// Sorted names keep ties in the matching from depending on the order of the rows.
function encodeNames(labels, kind) {
  const names = [...new Set(labels)].sort();
  const codes = new Map(names.map((name, code) => [name, code]));
  const keys = new Int32Array(labels.length);
  for (let i = 0; i < keys.length; i++) keys[i] = codes.get(labels[i]);
  return {
    keys,
    canHold: (label) => typeof label === kind,
    keyOf: (label) => codes.get(label),
    labelOf: (key) => names[Number(key)],
  };
}

/** A typed array of `keys`, and the ways between a label and its 64-bit key. */
export function encode(labels, name) {
  if (dtypeOf(labels)) return encodeNumbers(labels);
  if (!Array.isArray(labels)) throw new TypeError(`${name} must be an array or a typed array`);
  const small = asInt32(labels);
  if (small) return encodeNumbers(small, "Float64Array");
  const kind = kindOf(labels, name);
  if (kind === "number") return encodeNumbers(new Float64Array(labels));
  return kind === "bigint" ? encodeBigints(labels, name) : encodeNames(labels, kind);
}

export function encodeWeights(weights) {
  const { keys } = encode(weights, "weights");
  if (keys.length && !["number", "bigint"].includes(typeof weights[0])) {
    throw new TypeError("weights must be whole numbers");
  }
  return keys;
}

function labelsForSide(option, role, side) {
  if (Object.prototype.toString.call(option) === "[object Object]") {
    if (Object.keys(option).some((key) => key !== "reference" && key !== "predicted")) {
      throw new TypeError(`the keys of ${role} must be reference or predicted`);
    }
    option = option[side];
  }
  if (option === undefined) return [];
  return Array.isArray(option) || dtypeOf(option) ? [...option] : [option];
}

/** The keys that the option `noise` or `drop` names on one side. */
export function markedKeys(option, role, side, encoded) {
  const labels = labelsForSide(option, role, side);
  for (const label of labels) {
    if (encoded.canHold(label)) continue;
    throw new TypeError(
      `${role}: the ${typeof label} ${String(label)} can never match a label of ${side}; ` +
        "pass a value of its type, or name a side, as in { predicted: -1 }",
    );
  }
  const keys = labels.map(encoded.keyOf).filter((key) => key !== undefined);
  return BigInt64Array.from(keys, BigInt);
}
