// Lining the arguments up, so that one position means one item.
import { isA } from "./labels.js";

const show = (item) => `the ${typeof item} ${String(item)}`;

function requireItems(owner, name, other, otherName) {
  for (const item of other.keys()) {
    if (owner.has(item)) continue;
    throw new RangeError(
      `${otherName} has an item that ${name} lacks, ${show(item)}; ` +
        "give both the same keys, of the same type",
    );
  }
}

/** Arrays pair by position and Maps by key. `given` has reference, predicted and perhaps weights. */
export function pairItems(given) {
  const { reference, predicted, weights } = given;
  if (!isA(reference, "Map") && !isA(predicted, "Map") && !isA(weights, "Map")) return given;
  const columns = Object.entries(given).filter(([name, x]) => name !== "weights" || x !== undefined);
  for (const [name, column] of columns) {
    if (!isA(column, "Map")) {
      throw new TypeError(`${name} has only an order, so it cannot be paired with a Map; pass a Map`);
    }
  }
  for (const [name, column] of columns.slice(1)) requireItems(column, name, reference, "reference");
  if (predicted.size > reference.size) requireItems(reference, "reference", predicted, "predicted");
  const items = [...reference.keys()];
  return Object.fromEntries(columns.map(([name, x]) => [name, items.map((item) => x.get(item))]));
}
