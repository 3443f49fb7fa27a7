// Replays a golden job through the npm package. golden/README.md gives the formats.
import * as wallwalk from "../../wasm/dist/index.js";
import { loaded } from "../../wasm/dist/module.js";

const { init, parse, readCatalogue, stringify, WallwalkError, World } = wallwalk;

/** @typedef {Record<string, unknown>} Fields */
/** @typedef {{ scenarios: { name: string, pieces: string | null, ops: Fields[] }[] }} Job */

/**
 * @param {string} job The job's JSON.
 * @param {(path: string) => Promise<Uint8Array>} read
 * @param {(line: string) => void} write
 */
export async function replay(job, read, write) {
  await init({ yaml: true });
  for (const { name, pieces, ops } of /** @type {Job} */ (parse(job)).scenarios) {
    write(stringify({ scenario: name }));
    const world = new World(pieces === null ? undefined : await readCatalogue(pieces, await read(pieces)));
    for (const op of ops) write(stringify(answer(world, op)));
    world.free();
  }
}

/**
 * @param {wallwalk.World} world
 * @param {Fields} op
 */
function answer(world, op) {
  const { op: name, ...args } = op;
  try {
    if (typeof name !== "string" || !loaded().operations.includes(name) || isTooMalformed(name, args)) {
      return world.apply(/** @type {wallwalk.Op} */ (op));
    }
    const method = name.replace(/_./g, (pair) => pair.slice(1).toUpperCase());
    return /** @type {Record<string, (args: Fields) => unknown>} */ (/** @type {unknown} */ (world))[method](args);
  } catch (error) {
    if (error instanceof WallwalkError) return { error: error.message };
    throw error;
  }
}

/**
 * A batch takes only what its types allow. Every other method passes what it does not know on to core.
 * @param {string} name
 * @param {Fields} args
 */
function isTooMalformed(name, { rays, ...options }) {
  if (name !== "sight_many" && name !== "raycast_many") return false;
  /** @type {Record<string, unknown[] | undefined>} */
  const allowed = name === "sight_many" ? {} : { stop_at: ["sight", "movement", "any"], include_end: [true, false] };
  const fits = Object.entries(options).every(
    ([key, value]) => Object.hasOwn(allowed, key) && allowed[key]?.includes(value),
  );
  return !fits || !Array.isArray(rays) || rays.some((number) => typeof number !== "number");
}
