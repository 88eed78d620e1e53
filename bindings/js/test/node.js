import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";

import * as nm from "n4m-metrics";

import { checks } from "./checks.js";
import { wasm } from "./node_modules/n4m-metrics/src/wasm.js";

const vectors = JSON.parse(readFileSync(new URL("vectors.json", import.meta.url), "utf8"));

// First, while the memory is small enough that a leak must grow it.
test("calls free their memory, also when they throw", () => {
  const labels = Int32Array.from({ length: 2000 }, (_, i) => i % 50);
  const measures = ["purity"];
  const round = () => {
    nm.compare(labels, labels, { measures });
    assert.throws(() => nm.compare(labels, labels, { measures: ["purty"] }), RangeError);
    assert.throws(() => nm.compare(labels, labels, { noise: { predicted: "x" } }), TypeError);
  };
  round();
  const before = wasm.memory.buffer.byteLength;
  for (let i = 0; i < 5000; i++) round();
  assert.equal(wasm.memory.buffer.byteLength, before);
});

for (const [name, check] of checks(nm, vectors)) test(name, check);
