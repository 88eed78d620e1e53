// The checks that Node and the browser both run, as a Map from name to function.

function equal(actual, expected) {
  const show = (x) => JSON.stringify(x, (_, v) => (typeof v === "bigint" ? `${v}n` : v));
  if (show(actual) !== show(expected)) throw new Error(`${show(actual)} is not ${show(expected)}`);
}

function throws(call, kinds, pattern = /./) {
  try {
    call();
  } catch (error) {
    if ([kinds].flat().includes(error.constructor) && pattern.test(error.message)) return;
    throw error;
  }
  throw new Error(`not refused: ${call}`);
}

/** The arguments of a case. Those whose items it names become Maps. */
function argumentsOf({ reference, predicted, options, items = {} }) {
  const named = (values, name) =>
    items[name] ? new Map(items[name].map((item, i) => [item, values[i]])) : values;
  const weights = named(options.weights, "weights");
  return [named(reference, "reference"), named(predicted, "predicted"), { ...options, weights }];
}

function checkCase(nm, tolerance, expected) {
  const [reference, predicted, options] = argumentsOf(expected);
  const { scores, matching, n, nDropped } = nm.compare(reference, predicted, options);
  for (const [name, value] of Object.entries(expected.scores)) {
    const actual = scores[name];
    const isRight = value === null ? Number.isNaN(actual) : Math.abs(actual - value) <= tolerance;
    if (!isRight) throw new Error(`${name} is ${actual}, not ${value}`);
  }
  equal([n, nDropped], [expected.n, expected.n_dropped]);
  if (expected.matching) {
    equal({ reference: [...matching.values()], predicted: [...matching.keys()] }, expected.matching);
  }
  equal(nm.adjustedRandIndex(reference, predicted, options), scores.adjusted_rand_index);
  equal(nm.normalizedMutualInfo(reference, predicted, options), scores.normalized_mutual_info);
  equal(nm.clusteringAccuracy(reference, predicted, options), scores.clustering_accuracy);
}

const GROUPS = [0, 0, 0, 1, 1, 1];
const OTHER = [1, 1, 2, 2, 2, 3];
const LABEL_PAIRS = [
  [-7, 2 ** 40], ["1", "__proto__"], [false, true], [-1n, 2n ** 63n - 1n], [1n, 2n ** 64n - 1n],
  Int8Array.of(-128, 127), Int16Array.of(-300, 300), Int32Array.of(-(2 ** 31), 7),
  Uint8Array.of(0, 255), Uint8ClampedArray.of(0, 255), Uint16Array.of(0, 65535),
  Uint32Array.of(0, 2 ** 32 - 1), Float32Array.of(-1, 3), Float64Array.of(-1, 2 ** 53 - 1),
  BigInt64Array.of(2n ** 53n, 2n ** 53n + 1n), BigUint64Array.of(0n, 2n ** 64n - 1n),
];

function checkType(nm, pair) {
  const labels = pair.constructor.from(GROUPS, (group) => pair[group]);
  equal(nm.preflightAdjustedRandIndex(labels, OTHER), 2 / 17);
  equal([...nm.compare(labels, OTHER).matching], [[1, pair[0]], [2, pair[1]]]);
  equal(nm.compare(labels, OTHER, { drop: { reference: pair[1] } }).nDropped, 3);
}

function checkOptions({ compare, adjustedRandIndex }) {
  equal([...compare(GROUPS, OTHER, { matching: "majority" }).matching.values()], [0, 1, 1]);
  equal(compare(GROUPS, OTHER, { measures: ["purity"] }).scores, { purity: 5 / 6 });
  equal(compare(GROUPS, OTHER, { drop: { predicted: [1, 3n] } }).nDropped, 3);
  equal(compare(GROUPS, OTHER, { drop: new Set([2, 3]) }).nDropped, 4);
  equal(compare(Uint8Array.of(255, 1), [0, -1], { drop: -1 }).nDropped, 1);
  equal(compare(["a"], ["b"], { drop: "absent", noise: "also absent" }).n, 1);
  equal(compare([1, 2], [1, 2], { weights: BigInt64Array.of(3n, 4n) }).n, 7);
  equal([...compare(["b", "a"], [1, 1]).matching], [...compare(["a", "b"], [1, 1]).matching]);
  equal(adjustedRandIndex(Int32Array.of(9, ...GROUPS, 9).subarray(1, 7), OTHER), 2 / 17);
  equal(Number.isNaN(adjustedRandIndex([], [])), true);
}

function checkRefusals({ compare, adjustedRandIndex }) {
  const two = [0, 1];
  for (const labels of [[1, "1"], [1, 1n], [1, null], [undefined, 1], [1, , 1], [[1], [2]], "ab"]) {
    throws(() => compare(labels, two), TypeError, /reference/);
  }
  for (const labels of [[1, NaN], [1, Infinity], [1, 2 ** 53], Float32Array.of(1, 2 ** 24)]) {
    throws(() => compare(two, labels), RangeError, /predicted/);
  }
  throws(() => compare([-1n, 2n ** 63n], two), RangeError, /64-bit/);
  for (const noise of [null, NaN, 0.5, "a", true, 2 ** 53, new Map(), [[1]]]) {
    throws(() => compare(two, two, { noise }), TypeError, /never match/);
  }
  throws(() => compare(Uint8Array.of(0, -1), Uint8Array.of(0, 1), { noise: -1 }), TypeError, /never match/);
  throws(() => compare(BigUint64Array.of(0n, -1n), ["a", "b"], { noise: -1n }), TypeError, /never match/);
  throws(() => compare([2n ** 60n + 1n], ["a"], { drop: `${2n ** 60n + 1n}` }), TypeError, /a number in/);
  throws(() => compare([true], ["a"], { drop: "true" }), TypeError, /a boolean in/);
  throws(() => compare({ p: 1 }, { p: 1 }), TypeError, /Object.entries/);
  throws(() => compare(two, two, { weights: ["1", "2"] }), TypeError, /weights/);
  throws(() => compare(two, two, { measures: ["purty"] }), RangeError, /purity/);
  throws(() => compare(two, two, { matching: "greedy" }), RangeError, /one_to_one/);
  throws(() => compare(two, two, { base: "2" }), TypeError, /base/);
  throws(() => adjustedRandIndex(two, two, { noize: 0 }), TypeError, /noize/);
  throws(() => adjustedRandIndex(two, two, -1), TypeError, /options/);
}

// Following the advice for a nested array gives the right score.
function checkAdvice({ adjustedRandIndex }) {
  const byId = (labels) => labels.map((label, i) => [101 + i, label]);
  equal(adjustedRandIndex(new Map(byId(GROUPS)), new Map(byId(OTHER).reverse())), 2 / 17);
  const [red, yellow] = [[255, 0, 0], [255, 255, 0]];
  const mask = [[red, red, red], [yellow, yellow, yellow]];
  equal(adjustedRandIndex(mask.flat().map(String), GROUPS), 1);
}

// The memory grows during this call, which detaches every earlier view of it.
function checkLarge({ compare }) {
  const items = Int32Array.from({ length: 2_000_000 }, (_, i) => i);
  const measures = ["clustering_accuracy"];
  const result = compare(items.map((i) => i >> 3), items.map((i) => i >> 2), { measures });
  equal([result.scores.clustering_accuracy, result.matching.size], [0.5, 250_000]);
}

export function checks(nm, { tolerance, cases, refused }) {
  return new Map([
    ["measures", () => equal([...nm.measureNames].sort(), Object.keys(cases[0].scores).sort())],
    ...cases.map((one) => [one.name, () => checkCase(nm, tolerance, one)]),
    ...refused.map((one) => [
      one.name,
      () => throws(() => nm.compare(...argumentsOf(one)), [TypeError, RangeError], RegExp(one.says)),
    ]),
    ...LABEL_PAIRS.map((pair) => [`${pair.constructor.name} ${pair}`, () => checkType(nm, pair)]),
    ["options", () => checkOptions(nm)],
    ["refusals", () => checkRefusals(nm)],
    ["advice", () => checkAdvice(nm)],
    ["a large input", () => checkLarge(nm)],
  ]);
}
