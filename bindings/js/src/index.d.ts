export type Label = number | bigint | string | boolean;

type NumberArray =
  | Int8Array | Int16Array | Int32Array | Uint8Array | Uint8ClampedArray | Uint16Array
  | Uint32Array | Float32Array | Float64Array;

/** Whole numbers. A `number` must be a safe integer. */
export type Integers =
  | readonly number[] | readonly bigint[] | NumberArray | BigInt64Array | BigUint64Array;

type Vector = Integers | readonly string[] | readonly boolean[];

/** A label for each item, all of one type. Arrays pair by position, and Maps by key. */
export type Labels = Vector | ReadonlyMap<unknown, Label>;

type LabelOf<L> = L extends ReadonlyMap<unknown, infer V> ? V : L extends Vector ? L[number] : never;

type Several = Label | readonly Label[] | ReadonlySet<Label> | Integers;

/** Labels for both sides, or for each its own. Each must be one that a side could hold. */
export type Marked = Several | { reference?: Several; predicted?: Several };

export interface Options {
  /** Whole numbers, 0 or more: as if each row were repeated. */
  weights?: Integers | ReadonlyMap<unknown, number | bigint>;
  /** Labels that mean "in no cluster": each such item counts as a cluster of its own. */
  noise?: Marked;
  /** Labels whose rows are left out. */
  drop?: Marked;
  /** The mean of the two entropies that divides NMI and AMI. Default: geometric. */
  average?: "geometric" | "arithmetic" | "min" | "max";
  /** The base of logarithms. Default: e. */
  base?: number;
  /** The weight of completeness in v_measure. Default: 1. */
  beta?: number;
}

export interface CompareOptions<Measure extends string = string> extends Options {
  /** Names from `measureNames`. Default: all. */
  measures?: readonly Measure[];
  /** "majority" gives each predicted cluster its largest overlap. Default: one_to_one. */
  matching?: "one_to_one" | "majority" | "none";
}

export interface Comparison<Reference, Predicted, Measure extends string = string> {
  /** NaN where a score comes to 0/0. */
  scores: Record<Measure, number>;
  /** From predicted label to reference label; undefined with `matching: "none"`. */
  matching: Map<Predicted, Reference> | undefined;
  /** The items scored. */
  n: number;
  /** The items left out. */
  nDropped: number;
}

export const measureNames: readonly string[];

/**
 * Counts once, and gives any measures and the matching.
 * @throws TypeError for a wrong type; RangeError for a wrong value or a lack of memory.
 */
export function compare<R extends Labels, P extends Labels, Measure extends string = string>(
  reference: R,
  predicted: P,
  options?: CompareOptions<Measure>,
): Comparison<LabelOf<R>, LabelOf<P>, Measure>;

/** Agreement on pairs of items, adjusted for chance. */
export function adjustedRandIndex(reference: Labels, predicted: Labels, options?: Options): number;
/** Mutual information over a mean of the entropies, by default the geometric one. */
export function normalizedMutualInfo(reference: Labels, predicted: Labels, options?: Options): number;
/** The share of items that the best one-to-one matching of clusters gets right. */
export function clusteringAccuracy(reference: Labels, predicted: Labels, options?: Options): number;
/** `adjustedRandIndex` under the name of the C call. */
export function preflightAdjustedRandIndex(a: Labels, b: Labels): number;
