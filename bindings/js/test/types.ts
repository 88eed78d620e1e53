// Compiled, never run: the declarations accept right calls and refuse wrong ones.
import { compare, preflightAdjustedRandIndex } from "n4m-metrics";

const result = compare(["a"], BigInt64Array.of(1n), { measures: ["purity"], noise: { predicted: -1 } });
export const label: string | undefined = result.matching?.get(1n);
export const scores: number[] = [result.scores.purity, preflightAdjustedRandIndex([1], [2])];
export const byItem: number | undefined = compare(new Map([["p", 1]]), new Map([["p", "x"]])).matching?.get("x");

// @ts-expect-error It was not asked for.
result.scores.v_measure;
// @ts-expect-error Labels are of one type.
compare([1, "1"], [1, 2]);
// @ts-expect-error There is no such mean.
compare([1], [1], { average: "median" });
