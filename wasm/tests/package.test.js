import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { deflateSync } from "node:zlib";

import * as wallwalk from "wallwalk";

const { DIRECTIONS, init, readCatalogue, readScenario, refusal, World } = wallwalk;

const read = (/** @type {string} */ path) => readFileSync(new URL(path, import.meta.url));

assert.throws(() => new World(), { kind: "state", message: /await init/ });
await init();

/** Level ground with a wall, and an owner-only door beside it. */
function yard() {
  const world = new World();
  world.flat({ height: 1.3 });
  world.place({ kind: "wall", at: [5, 0, 1], as: "wall" });
  world.place({ kind: "door", at: [5, 2, 1], owner: 7, as: "door" });
  world.door({ piece: "door", access: "owner" });
  return world;
}

test("bad input throws its cause and changes nothing", () => {
  const world = yard();
  const before = world.hash();
  /** @type {[() => unknown, RegExp][]} */
  const calls = [
    [() => world.place({ kind: "wal", at: [0, 0, 1] }), /did you mean `wall`/],
    [() => world.place({ kind: "wall", at: [0, 0, 1], yaw: NaN }), /yaw holds NaN/],
    [() => world.step({ from: [NaN, 0, 1], dir: "e" }), /from holds NaN/],
    [() => world.step({ from: [0.5, 0, 1], dir: "e" }), /from\[0\]/],
    [() => world.step({ from: [2 ** 32, 0, 1], dir: "e" }), /from\[0\]/],
    [() => world.step({ from: [0, 0, 1], dir: "e", body: 256 }), /not registered/],
    [() => world.stepMany({ steps: [0, 0, 1, 0], body: "nobody" }), /nobody/],
    [() => world.stepMany({ steps: [0, 0, 1, 0, 0, 0, 1, 10] }), /step 1 /],
    [() => world.stepMany({ steps: [0, 0, 1] }), /4 numbers/],
    [() => world.surfaces({ at: [5_000_000, 0] }), /out of range/],
    [() => world.surfacesIn({ from: [0, 0], to: [1_000_000, 0] }), /limit/],
    [() => world.sight({ from: [0, 0, Infinity], to: [1, 1, 2] }), /Infinity/],
    [() => world.sightMany({ rays: [0, 0, 2, 1, 1, NaN] }), /NaN/],
    [() => world.loadChunk({ at: [0, 0, 0], bytes: Uint8Array.of(2, 1, 2, 2, 1) }), /truncated/],
    [() => world.draw.piece("barn"), /barn/],
    [() => world.draw.terrain([0.5, 0]), /whole/],
  ];
  for (const [call, message] of calls) assert.throws(call, { name: "WallwalkError", message });
  assert.deepEqual(world.hash(), before);
});

test("direct calls and batches answer as the operations do", () => {
  const world = yard();
  for (const walking of [{}, { mover: { id: 7 } }, { mover: { groups: [7n] } }, { body: "ogre" }]) {
    world.body({ name: "ogre", height: 3, width: 2 });
    /** @type {wallwalk.Place[]} */
    const places = [
      [5, 0, 1.3],
      [5, 2, 1.3],
      [4, 0, 1.3],
      [5, 0, 9],
      [31, 0, 1.3],
      [99, 0, 1],
    ];
    const asked = places.flatMap((from) => DIRECTIONS.map((dir) => ({ from, dir, ...walking })));
    const steps = asked.flatMap(({ from, dir }) => [...from, DIRECTIONS.indexOf(dir)]);
    const { heights, why } = world.stepMany({ steps: Float32Array.from(steps), ...walking });
    asked.forEach((args, index) => {
      const answer = world.apply({ op: "step", ...args });
      assert.deepEqual(world.step(args), answer);
      assert.deepEqual(
        [heights[index], refusal(why[index])],
        answer.ok ? [answer.to[2], undefined] : [NaN, answer.why],
      );
    });
    for (const to of places) {
      const path = { from: places[0], to, ...walking };
      assert.deepEqual(world.path(path), world.apply({ op: "path", ...path }));
      const surfaces = world.apply({ op: "surfaces", at: [to[0], to[1]], ...walking });
      assert.deepEqual(world.surfaces({ at: [to[0], to[1]], ...walking }), surfaces);
      const rows = surfaces.heights.flatMap((height, index) => [to[0], to[1], height, surfaces.exits[index]]);
      assert.deepEqual([...world.surfacesIn({ from: [to[0], to[1]], to: [to[0], to[1]], ...walking })], rows);
    }
  }
  world.place({ kind: "roof", at: [4, 0, 4] });
  assert.deepEqual([...world.shelterMany({ points: [4.5, 0.5, 2, 9, 9, 2, 99, 0, 2] }).results], [1, 0, 2]);
});

test("a name that is given to another body means that body at once", () => {
  const world = yard();
  world.place({ kind: "roof", at: [4, 0, 4] });
  const floors = (/** @type {number} */ height) => {
    world.body({ name: "it", height });
    return world.surfaces({ at: [4, 0], body: "it" }).heights.length;
  };
  assert.deepEqual([floors(2), floors(5)], [2, 1]);
});

test("64-bit ids stay exact", () => {
  const world = yard();
  const id = 2n ** 64n - 2n;
  assert.deepEqual(world.insert({ kind: "block", at: [0, 0, 1], id, owner: id - 1n }), { ok: true, id });
  const piece = world.piece({ piece: id });
  assert.equal(piece.standing && piece.owner, id - 1n);
  assert.equal(world.raycastMany({ rays: [-3, 0.5, 1.6, 3, 0.5, 1.6] }).pieces[0], id);
  assert.throws(() => world.remove({ piece: Number(id) }), { kind: "invalid" });
  const text = '{"text":"12345678901234567890 \\" 12345678901234567890","height":1.0039215686274510e0}';
  assert.deepEqual(wallwalk.parse(text), JSON.parse(text));
});

test("a clone is a world of its own, and a freed world says so", () => {
  const world = yard();
  const copy = world.clone();
  world.remove({ piece: "wall" });
  const { draw } = world;
  world[Symbol.dispose]();
  world.free();
  assert.throws(() => world.tick(), { kind: "state", message: /freed/ });
  assert.throws(() => draw.chunks(), { kind: "state" });
  assert.equal(copy.piece({ piece: "wall" }).standing, true);
});

test("files are read as editors save them, YAML on demand", async () => {
  const yaml = read("../../golden/scenarios/pieces.yml");
  const clean = await readCatalogue("pieces.yml", yaml);
  const saved = Buffer.from(`\ufeff${yaml.toString().replaceAll("\n", "\r\n")}`, "utf16le");
  assert.deepEqual((await readCatalogue("PIECES.YML", saved)).json, clean.json);
  assert.deepEqual(new World(await readCatalogue("pieces.json", clean.json)).cells(), new World(clean).cells());
  const wrong = "pieces:\n  - kind: wall\n    cels: []";
  await assert.rejects(readCatalogue("bad.yml", wrong), { kind: "format", message: /^bad\.yml, line 3.*cells/ });
  await assert.rejects(readScenario("bad.yml", "do:\n- {op: tick}\n- {op: tock}"), { message: /^bad\.yml: do\[1\]/ });

  const world = new World(clean);
  const chunk = read("../../golden/scenarios/one-column.rle");
  assert.ok(world.loadChunk({ at: [40, 0, 0], bytes: deflateSync(chunk) }).ok);
  const text = "name: hut\npieces:\n  - {kind: block, at: [0, 0, 0]}";
  assert.ok(world.checkBlueprint({ text, at: [40, 0] }).ok);
  assert.deepEqual([world.offer({ text }), world.offers()], [{ ok: true }, ["hut"]]);
  assert.ok(world.blueprint({ text, at: [40, 0] }).ok);
  const { entries } = await readScenario("a.yml", "do:\n- {op: tick, expect: {pieces: 2}}");
  assert.match(world.run(entries[0]).misses[0], /expected pieces to be 2, but it is 1/);
});

test("bytes may be an ArrayBuffer, and a Blob is not taken for an empty file", async () => {
  const [one, other] = [new World(), new World()];
  const bytes = new Uint8Array(read("../../golden/scenarios/one-column.rle"));
  assert.ok(one.loadChunk({ at: [40, 0, 0], bytes }).ok && other.loadChunk({ at: [40, 0, 0], bytes: bytes.buffer }).ok);
  assert.deepEqual(other.hash(), one.hash());
  // @ts-expect-error: plain JavaScript can pass one.
  await assert.rejects(readCatalogue("a.json", new Blob(["{}"])), { kind: "invalid", message: /Uint8Array/ });
});

test("deep nesting is an error, and the modules go on working", async () => {
  const world = yard();
  await init({ yaml: true });
  for (const depth of [30, 62, 63, 64, 120, 127, 500, 100_000]) {
    const lists = "[".repeat(depth) + "]".repeat(depth);
    const maps = "{a: ".repeat(depth) + "}".repeat(depth);
    for (const text of [`pieces: ${lists}`, `do: ${maps}`, `{"pieces": ${lists}}`, "- ".repeat(depth)]) {
      for (const reader of [readCatalogue, readScenario, wallwalk.readBlueprint]) {
        await assert.rejects(reader("deep", text), { name: "WallwalkError", message: /^deep/ });
      }
      assert.throws(() => world.blueprint({ text, at: [0, 0] }), { name: "WallwalkError" });
    }
  }
  assert.deepEqual(await wallwalk.readDocument("a.yml", "a: [1]"), { a: [1] });
});

test("a direct path ends at the default budget", () => {
  const world = new World();
  world.demoGround({ pieces: 2_000_000 });
  world.flat({ height: 1, from: [2000, 0], to: [3055, 1055] });
  const [height = 0] = world.surfaces({ at: [0, 0] }).heights;
  const query = /** @type {const} */ ({ from: [0, 0, height], to: [2003, 500, 1] });
  const path = world.path(query);
  assert.equal("outcome" in path && path.outcome, "out_of_budget");
  assert.deepEqual(path, world.path({ ...query, budget: 1_000_000 }));
  world.free();
});

test("a connection that is closed or lost ends its replica", () => {
  for (const isLost of [false, true]) {
    const world = new World();
    /** @type {unknown[]} */
    const sent = [];
    const stub = { OPEN: 1, readyState: isLost ? 3 : 1, send: sent.push.bind(sent), close: () => sent.push("closed") };
    const socket = /** @type {WebSocket} */ (/** @type {unknown} */ (Object.assign(new EventTarget(), stub)));
    const connection = wallwalk.connect(world, socket);
    if (isLost) socket.dispatchEvent(new Event("close"));
    else connection.close();
    assert.equal(world.replica().status, "closed");
    world.free();
    connection.close();
    assert.deepEqual(
      sent.map((item) => (item instanceof Uint8Array ? "goodbye" : item)),
      isLost ? ["closed"] : ["goodbye", "closed"],
    );
  }
});

test("meshes lie where their world does", () => {
  const world = yard();
  const heights = (/** @type {wallwalk.Mesh} */ { positions }) => positions.filter((_, index) => index % 3 === 2);
  assert.equal(world.draw.chunks().length, 4);
  assert.ok(Math.abs(Math.max(...heights(world.draw.terrain([0, 0]).ground)) - 1.3) < 0.02);
  assert.ok(Math.abs(Math.max(...heights(world.draw.piece("wall"))) - 3) < 0.02);
  const version = world.draw.terrainVersion([0, 0]);
  world.terrain({ from: [9, 9, 1], block: "air" });
  assert.notEqual(world.draw.terrainVersion([0, 0]), version);
  world.terrain({ from: [5, 5, 1], block: "solid", id: 4_000_000_000 });
  const { ids, positions } = world.draw.terrain([0, 0]).ground;
  assert.deepEqual([new Set(ids), 3 * ids.length], [new Set([2, 4_000_000_000]), positions.length]);
  world.spawn({ id: 3, at: [0, 0, 1.3] });
  assert.deepEqual(world.draw.figures(), [
    { id: 3, at: [0, 0, 332 / 255], feet: null, width: 1, height: 2, role: null },
  ]);
});
