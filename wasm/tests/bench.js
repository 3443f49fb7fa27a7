// Times the batches that the native half of the benchmark has timed, and prints the nanoseconds a query as JSON.
// Usage: node bench.js QUERIES
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

import { init, parse, World } from "wallwalk";

/** @typedef {{ name: string, numbers: number[], answers: number[] }} Batch */
/** @typedef {{ pieces: number, hash: string, batches: Batch[] }} Scene */

const SECONDS = Number(process.env.WALLWALK_BENCH_SECONDS ?? 1);

/** The median time of a call in nanoseconds, after a warm-up in which the engine optimises. */
function time(/** @type {() => unknown} */ call) {
  const times = [];
  for (const end = performance.now() + 2000 * SECONDS; performance.now() < end;) {
    const start = performance.now();
    call();
    times.push(1e6 * (performance.now() - start));
  }
  const later = times.slice(times.length >> 1).sort((a, b) => a - b);
  return later[later.length >> 1];
}

await init();
const times = /** @type {Scene[]} */ (parse(readFileSync(process.argv[2], "utf8"))).flatMap(
  ({ pieces, hash, batches }) => {
    const world = new World();
    world.demoGround({ pieces });
    world.demoCastle({ pieces });
    assert.equal(world.hash().hash, hash);
    return batches.map(({ name, numbers, answers }) => {
      const asked = Float64Array.from(numbers);
      const call = name.includes("step")
        ? () => world.stepMany({ steps: asked }).why
        : () => world.sightMany({ rays: asked }).results;
      assert.deepEqual([...call()], answers);
      return time(call) / answers.length;
    });
  },
);
const gzipped = (/** @type {string} */ name) =>
  gzipSync(readFileSync(new URL(`../dist/wallwalk/${name}.wasm`, import.meta.url))).length;
console.log(JSON.stringify({ times, main: gzipped("wallwalk"), yaml: gzipped("yaml") }));
