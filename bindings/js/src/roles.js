// The options `noise` and `drop`, as keys of each side.
import { dtypeOf, isA, wholeNumberOf } from "./labels.js";

export const SIDES = ["reference", "predicted"];

function asList(labels) {
  if (labels === undefined) return [];
  return Array.isArray(labels) || dtypeOf(labels) || isA(labels, "Set") ? [...labels] : [labels];
}

/** Pairs of a list of labels and the positions of the sides that it applies to. */
function readRole(option, role) {
  if (!isA(option, "Object")) return [[asList(option), [0, 1]]];
  if (Object.keys(option).some((key) => !SIDES.includes(key))) {
    throw new TypeError(`the keys of ${role} must be reference or predicted`);
  }
  return SIDES.map((name, side) => [asList(option[name]), [side]]);
}

function refuse(role, label, cause) {
  throw new TypeError(
    `${role}: the ${typeof label} ${String(label)} ${cause}; ` +
      "pass a label of that side's type, or give each side its own, as in { predicted: -1 }",
  );
}

function keysOnSide(labels, role, name, { kind, canHold, keyOf, spellings }) {
  const found = labels.filter(canHold).map(keyOf).filter((key) => key !== undefined);
  const keys = new Set(found.map(BigInt));
  for (const label of labels) {
    if (typeof label === "boolean" && kind !== "boolean") {
      refuse(role, label, `can never match a label of ${name}`);
    }
    if (spellings(label).some((key) => !keys.has(key))) refuse(role, label, `is a ${kind} in ${name}`);
  }
  return [...keys];
}

/** A label that no side could hold is a mistake, unless it is given in another form too. */
function requirePossible(labels, role, sides, encoded) {
  const isPossible = (label) => sides.some((side) => encoded[side].canHold(label));
  const numbers = new Set(labels.filter(isPossible).map(wholeNumberOf));
  numbers.delete(undefined);
  for (const label of labels) {
    if (isPossible(label) || numbers.has(wholeNumberOf(label))) continue;
    refuse(role, label, `can never match a label of ${sides.map((side) => SIDES[side]).join(" or ")}`);
  }
}

/** For each of the two encoded sides, the keys that the option names. */
export function markedKeys(option, role, encoded) {
  const keys = [[], []];
  if (option === undefined) return keys;
  for (const [labels, sides] of readRole(option, role)) {
    for (const side of sides) keys[side] = keysOnSide(labels, role, SIDES[side], encoded[side]);
    requirePossible(labels, role, sides, encoded);
  }
  return keys;
}
