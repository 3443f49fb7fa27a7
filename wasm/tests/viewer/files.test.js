// Files that the user brings.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { encode } from "fast-png";
import { init, World } from "wallwalk";

import { command, houses, open, scratch } from "../support/viewer.js";

const POSTS = "pieces:\n  - { kind: post, cells: [{ z: [0, 1], fill: 1 }] }";

/** A level chunk at (x, 0, 0), whose ground has one block id. @param {number} x @param {number} id */
async function chunk(x, id) {
  await init();
  const world = new World();
  world.loadHeights({ from: [0, 0], to: [31, 31], heights: Array.from({ length: 1024 }, () => 3), id });
  const encoded = world.encodeTerrain({ from: [0, 0, 0], to: [31, 31, 9] });
  assert.ok(encoded.ok);
  return { [`${x}_0_0.rle`]: Buffer.from(encoded.chunks[0].bytes, "base64") };
}

test("files are opened and stepped through; a bad one says why and changes nothing", async () => {
  const tab = await open("flat");
  const markup = "<img src=x onerror=alert(1)>";
  const ops = [
    { op: "place", kind: "post", at: [0, 0, 1], as: markup, expect: { ok: true } },
    { op: "step", from: [1, 0, 1], dir: "w", expect: { ok: true } },
  ];
  const scenario = JSON.stringify({ about: markup, pieces: "kit/posts.yml", do: ops });
  await tab.drop({ "a.json": scenario });
  await tab.sees("toast", "a.json needs kit/posts.yml");
  await tab.drop({ [`${markup}.json`]: scenario, "posts.yml": POSTS, "notes.txt": "", "town.csv": houses(0) });
  await tab.sees("script-name", markup);
  await tab.sees("toast", "Skipped notes.txt, town.csv.");
  await tab.press("Next");
  await tab.sees("script-state", "1 of 2 run, 0 missed");
  await tab.reload();
  await tab.press("Run all");
  await tab.sees("script-state", "2 of 2 run, 1 missed");
  await tab.sees("misses", "do[1]: expected ok to be true");

  const before = await tab.hash();
  /** @type {[Record<string, string>, RegExp][]} */
  const bad = [
    [{ "0_0_0.rle": "\x02\x01\x02\x02\x01" }, /0_0_0\.rle.*truncated/],
    [{ "kit.yml": "pieces:\n  - kind: wall\n    cels: []" }, /kit\.yml, line 3/],
    [{ "hut.yml": "name: hut\npieces:\n  - { kind: post, pos: [0, 0, 0] }" }, /hut\.yml, line 3.*`pos`/],
    [{ "b.yml": "doo:\n  - { op: tick }" }, /b\.yml.*`doo`.*`do`/],
    [
      { "c.yml": "do:\n  - { op: tick }\n  - { op: place, kind: wal, at: [0, 0, 1] }" },
      /c\.yml: do\[1\].*`wal`.*`wall`/,
    ],
    [{ "posts.yml": POSTS, "town.csv": "a,b\n1,2" }, /town\.csv/],
    [{ "cut.json": '{"do": [' }, /cut\.json.*cut short/],
    [{ "map.png": "no picture" }, /map\.png: this is no PNG/],
    [{ "notes.txt": "hello" }, /notes\.txt: the viewer opens/],
    [{ "a.yml": POSTS, "b.yml": POSTS }, /a\.yml, b\.yml: open one catalogue at a time/],
    [{ "a.json": scenario, "b.json": scenario }, /open one scenario at a time/],
    [{ "a.json": scenario, "posts.yml": POSTS, "Posts.yml": POSTS }, /Two files are named Posts\.yml/],
  ];
  for (const [files, message] of bad) {
    await tab.drop(files);
    await tab.sees("toast", message);
    assert.equal(await tab.hash(), before);
  }

  // By keyboard alone: the crosshair is on the ground south of the post.
  await tab.drop({
    "pair.yml": "name: pair\npieces:\n  - {kind: post, at: [0, 0, 0]}\n  - {kind: post, at: [1, 0, 0]}",
    "._town.csv": "\0\x05\x16\x07",
    "0_0_0 (1).rle": "",
  });
  await tab.sees("toast", "Skipped 0_0_0 (1).rle. Click the ground to build pair.yml");
  await tab.type("ArrowDown", "ArrowDown", "ArrowDown", "Enter");
  await tab.sees("result", "Built pair.yml: 2 pieces");
  assert.equal(await tab.page.locator("img").count(), 1);
  await tab.close();
});

test("a scenario answers as under the command; the camera follows it, and each miss can be found again", async () => {
  const tab = await open("flat");
  const ops = [
    { op: "place", kind: "wall", at: [20, 20, 1], expect: { ok: false } },
    { op: "body", height: 5, expect: { body: 1 } },
    { op: "surfaces", at: [0, 0], body: 2, expect: { error: "not registered" } },
    { op: "step", from: [-20, -20, 1], dir: "n", expect: { to: [0, 0, 0] } },
    ...Array.from({ length: 10 }, () => ({ op: "tick" })),
    { op: "events", expect: { events: [{ event: "terrain_changed" }, { event: "placed" }] } },
  ];
  const file = join(scratch, "misses.json");
  writeFileSync(file, JSON.stringify({ do: ops }));
  await tab.page.setInputFiles("#files", file);
  const isAt = (/** @type {number} */ x) => tab.page.waitForFunction((x) => Math.abs(viewer.view.centre[0] - x) < 2, x);
  await tab.press("Next");
  await isAt(20);
  await tab.press("Run all");
  await tab.sees("script-state", "15 of 15 run, 2 missed");
  await tab.sees("misses", "do[3]: expected to");
  await isAt(-20);
  await tab.press("Next miss");
  await tab.sees("misses", "do[0]: expected ok");
  await isAt(20);
  assert.match(await tab.page.innerText("#entries .miss[aria-current]"), /^✕ 0 place/);
  assert.match(await tab.page.innerText("#script"), /expected ok[^]*"stability":1/, "the miss comes before the answer");
  await tab.close();
});

test("a table names each row that was not built, and one that builds nothing is an error", async () => {
  const tab = await open("flat");
  await tab.drop({ "far.csv": houses(500, 600) });
  await tab.sees("toast.error", /^far\.csv: no building could be built\. Rows 4, 5: .*loaded/);
  assert.equal(await tab.page.getAttribute("#undo", "aria-disabled"), "true");
  await tab.drop({ "town.csv": houses(0, 500, 0) });
  await tab.sees("toast.error", /built 1 of 3 buildings.* Row 5: .*loaded.* Row 6: /);
  await tab.close();
});

test("chunks are coloured by block id, and a neighbour joins a reopened export", async () => {
  const tab = await open("flat");
  await tab.drop(await chunk(0, 7));
  await tab.sees("legend", "Block id 7");
  await tab.type("2", "Enter");
  const built = await tab.standing();
  assert.equal(built.length, 1);
  await tab.page.setInputFiles("#files", await tab.download("export"));
  await tab.press("Replace");
  await tab.sees("toast", "Opened scenario.json");
  await tab.drop(await chunk(1, 9));
  await tab.sees("legend", /Block id 7.*Block id 9/);
  assert.deepEqual(await tab.standing(), built);
  await tab.look([32, 8, 3], 40);
  const [west, east] = [await tab.colourAt([28.5, 8.5, 3]), await tab.colourAt([36.5, 8.5, 3])];
  assert.ok(west[1] > west[0] && east[0] > east[1], `green beside brown: ${west.join()} and ${east.join()}`);
  await tab.close();
});

test("a height map of 8 or 16 bits gives the ground that the command makes of it", async () => {
  const tab = await open("flat");
  for (const depth of /** @type {const} */ ([8, 16])) {
    const [width, height, file, folder] = [40, 24, join(scratch, `${depth}.png`), join(scratch, `${depth}`)];
    const greys = Array.from(
      { length: width * height },
      (_, at) => ((at % width) * 301 + Math.floor(at / width) * 997) >> (16 - depth),
    );
    writeFileSync(
      file,
      encode({ width, height, depth, channels: 1, data: (depth === 8 ? Uint8Array : Uint16Array).from(greys) }),
    );
    execFileSync(command(), ["terrain", file, folder]);
    await tab.page.setInputFiles("#files", file);
    await tab.sees("toast", `${depth}.png: 40 × 24 m`);
    const surfaces = () => tab.page.evaluate(() => [...viewer.world.surfacesIn({ from: [0, 0], to: [39, 23] })]);
    const own = await surfaces();
    await tab.drop(Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))])));
    await tab.sees("toast", "Loaded 2 chunk files");
    assert.equal(own.length, 4 * width * height);
    assert.deepEqual(own, await surfaces());
    await tab.type("z");
    await tab.sees("toast", "Undid");
  }
  await tab.drop({ "wide.png": encode({ width: 1026, height: 1, channels: 1, data: new Uint8Array(1026) }) });
  await tab.sees("toast", "past the limit of 1025 pixels");
  await tab.close();
});

const outside = process.env.WALLWALK_OUTSIDE_DATA;
const skip = !outside && process.env.CI !== "true" && "WALLWALK_OUTSIDE_DATA is not set";

test("real terrain loads with its buildings table, and can be clicked 77 km from zero", { skip }, async () => {
  const tab = await open("flat");
  const folder = join(outside ?? "", "terrain/town");
  await tab.page.setInputFiles(
    "#files",
    readdirSync(folder).map((name) => join(folder, name)),
  );
  await tab.sees("toast", /Loaded \d+ chunk files\. buildings\.csv: built [1-9]\d+ of/);
  const roof = await tab.page.evaluate(() =>
    [...viewer.view.pieces.records.values()].find(({ kind }) => kind === "roof"),
  );
  assert.ok(roof && (await tab.standing()).length > 5000);
  /** @type {import("wallwalk").Point} */
  const top = [roof.at[0] + 0.5, roof.at[1] + 0.5, roof.at[2] + 0.25];
  await tab.look(top, 20, [0, -0.01, 1]);
  await tab.hover(top);
  await tab.sees("card", /roof, .*HP \d+/);
  await tab.exportAndReplay();
  await tab.close();
});
