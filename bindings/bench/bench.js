// See bench.c.
import { adjustedRandIndex } from "n4m-metrics";

function report(caller, n, call) {
  const calls = n === 1000 ? 1000 : 5;
  let best = Infinity;
  for (let round = 0; round < 7; round++) {
    const start = performance.now();
    for (let i = 0; i < calls; i++) call();
    best = Math.min(best, (performance.now() - start) / 1000 / calls);
  }
  console.log([caller, n, best].join("\t"));
}

const scattered = (i) => (i * i) % 1000003;
for (const n of [1000, 5e6]) {
  const a = new Int32Array(n).map((_, i) => scattered(i) % 20);
  const b = a.map((label, i) => (i % 5 ? label : Math.floor(scattered(i) / 20) % 20));
  const room = new Int32Array(2 * n);
  const arrays = [Array.from(a), Array.from(b)];
  report("JavaScript, Int32Array", n, () => adjustedRandIndex(a, b));
  report("JavaScript, Int32Array, only copying it", n, () => (room.set(a), room.set(b, n)));
  report("JavaScript, Array", n, () => adjustedRandIndex(...arrays));
  report("JavaScript, Array, only converting it", n, () => arrays.map((x) => new Int32Array(x)));
}
