// The public functions, documented in index.d.ts. They drive a Call (bindings/common/call.h).
import { pairItems } from "./items.js";
import { dtypeOf, encode, encodeWeights } from "./labels.js";
import { markedKeys, SIDES } from "./roles.js";
import { Arena, readText, view, wasm } from "./wasm.js";

// Positions in SIDES and ROLES are the values of n4m_side_t and CallRole. WEIGHTS is a CallInput.
const ROLES = ["noise", "drop"];
const WEIGHTS = 2;

export const measureNames = Object.freeze(
  Array.from({ length: wasm.n4m_measure_count() }, (_, i) => readText(wasm.n4m_measure_name(i))),
);

function readOptions(options) {
  if (typeof options !== "object") throw new TypeError("options must be an object");
  const {
    measures = measureNames, matching = "one_to_one", weights, noise, drop,
    average = "geometric", base = Math.E, beta = 1, ...rest
  } = options;
  const [unknown] = Object.keys(rest);
  if (unknown !== undefined) throw new TypeError(`there is no option ${unknown}`);
  if (!Array.isArray(measures)) throw new TypeError("measures must be an array of names");
  if (typeof base !== "number" || typeof beta !== "number") {
    throw new TypeError("base and beta must be numbers");
  }
  return { measures, matching, weights, noise, drop, average, base, beta };
}

function count(call, arena, sides, weights, options) {
  const vector = (keys) => [arena.copy(keys), keys.length, dtypeOf(keys)];
  wasm.call_set_options(call, arena.text(options.average, "average"), options.base, options.beta);
  sides.forEach(({ keys }, side) => wasm.call_set_input(call, side, ...vector(keys)));
  ROLES.forEach((name, role) => {
    markedKeys(options[name], name, sides).forEach((keys, side) => {
      if (keys.length) wasm.call_mark(call, role, side, ...vector(BigInt64Array.from(keys)));
    });
  });
  if (weights !== undefined) wasm.call_set_input(call, WEIGHTS, ...vector(encodeWeights(weights)));
  wasm.call_count(call);
}

function readScores(call, arena, measures) {
  const names = arena.copy(Uint32Array.from(measures, (name) => arena.text(name, "a measure")));
  const scores = arena.copy(new Float64Array(measures.length));
  wasm.call_score(call, names, measures.length, scores);
  const values = view(Float64Array, scores, measures.length);
  return Object.fromEntries(measures.map((name, i) => [name, values[i]]));
}

function readMatching(call, arena, sides, method) {
  const pairs = wasm.call_match(call, arena.text(method, "matching"));
  if (method === "none") return undefined;
  const [reference, predicted] = SIDES.map((name, side) => {
    const keys = view(BigInt64Array, wasm.call_matched(call, arena.text(name)), pairs);
    return Array.from(keys, sides[side].labelOf);
  });
  return new Map(predicted.map((label, i) => [label, reference[i]]));
}

export function compare(reference, predicted, options = {}) {
  options = readOptions(options);
  const paired = pairItems({ reference, predicted, weights: options.weights });
  const sides = SIDES.map((name) => encode(paired[name], name));
  const arena = new Arena();
  const call = wasm.call_open(0, 0);
  if (!call) throw new RangeError("out of memory");
  try {
    count(call, arena, sides, paired.weights, options);
    const result = {
      scores: readScores(call, arena, options.measures),
      matching: readMatching(call, arena, sides, options.matching),
      n: wasm.call_summary(call, arena.text("n")),
      nDropped: wasm.call_summary(call, arena.text("n_dropped")),
    };
    const message = wasm.call_error(call);
    if (message) throw new RangeError(readText(message));
    return result;
  } finally {
    wasm.call_close(call);
    arena.free();
  }
}

const oneScore = (name) => (reference, predicted, options = {}) =>
  compare(reference, predicted, { ...readOptions(options), measures: [name], matching: "none" })
    .scores[name];

export const adjustedRandIndex = oneScore("adjusted_rand_index");
export const normalizedMutualInfo = oneScore("normalized_mutual_info");
export const clusteringAccuracy = oneScore("clustering_accuracy");
export const preflightAdjustedRandIndex = (a, b) => adjustedRandIndex(a, b);
