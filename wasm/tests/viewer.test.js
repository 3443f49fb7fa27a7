import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";

import { launch, serve } from "./support/browser.js";
import { command, openTab, SITE } from "./support/viewer.js";

/** @typedef {Awaited<ReturnType<typeof openTab>>} Tab */
/** @typedef {import("wallwalk").Point} Point */

const [browser, site] = await Promise.all([launch(), serve(SITE)]);
const scratch = mkdtempSync(join(tmpdir(), "wallwalk-"));
after(async () => {
  await browser.close();
  site.close();
  rmSync(scratch, { recursive: true });
});

const open = (/** @type {string} */ scene) => openTab(browser, `${site.address}/?paused&scene=${scene}`);
const standing = (/** @type {Tab} */ { page }) =>
  page.evaluate(() => Array.from(viewer.view.pieces.records.values(), ({ kind, at }) => `${kind} ${at.join()}`));

/** Exports what was done. The scenario expects the viewer's own hash, so the command fails on any difference. */
async function exportAndReplay(/** @type {Tab} */ tab) {
  const [download] = await Promise.all([tab.page.waitForEvent("download"), tab.press("Export")]);
  const file = join(scratch, "scenario.json");
  await download.saveAs(file);
  const answers = execFileSync(command(), ["run", file], { encoding: "utf8", maxBuffer: 1 << 26 });
  assert.ok(answers.trimEnd().endsWith(`{"hash":"${await tab.hash()}"}`));
}

test("a house is built by clicking, walked upstairs, brought down, and replayed by the command", async () => {
  const tab = await open("flat");
  const { keyboard } = tab.page;
  await tab.press("Map");
  await tab.look([3, 3, 1], 32);
  /** Clicks the middle of each tile, from above. @param {number[]} xs @param {number[]} ys */
  const clickTiles = async (xs, ys) => {
    for (const x of xs) for (const y of ys) await tab.click([x + 0.5, y + 0.5, 1]);
  };
  /** @param {string} kind @param {number[]} xs @param {number[]} ys */
  const build = async (kind, xs, ys) => {
    await tab.page.selectOption("#kind", kind);
    await clickTiles(xs, ys);
  };
  await tab.press("Build");
  await build("wall", [-1, 7], [0, 2]);
  await build("wall", [7], [2]);
  await tab.sees("toast", /another piece is already there \(taken\)/);
  await keyboard.press("r");
  await build("wall", [2, 4, 6], [0, 4]);
  await build("wall", [0], [4, 0]);
  await keyboard.press("z");
  await build("gate", [0], [0]);
  for (let turn = 0; turn < 3; turn++) await keyboard.press("r");
  await build("stairs", [1], [0]);
  await build("pillar", [7], [0]);
  await build("floor", [7], [0]);
  const built = await standing(tab);
  assert.deepEqual([built.length, ...built.slice(-3)], [15, "stairs 1,0,1", "pillar 7,0,1", "floor 7,0,4"]);

  await tab.press("Path");
  await clickTiles([7], [-3, 1]);
  await tab.sees("result", /^Found: 1\d steps/);
  await tab.press("Ray");
  await clickTiles([0], [-3, 2]);
  await tab.sees("result", /^Stopped by a wood gate/);
  await tab.hover([3.5, 0.5, 1]);
  await tab.sees("card", /stairs, wood.*HP 200 of 200, stability 100%.*Nothing would fall/);

  await tab.press("Dig");
  await clickTiles([0, 3, 6, 9], [-1, 2, 5]);
  await tab.press("Step");
  await tab.sees("stats", "0 pieces · 15 fallen · tick 1");
  await exportAndReplay(tab);
  await tab.close();
});

test("a burning foundation is doused by a click, though its origin is none of its cells", async () => {
  const tab = await open("flat");
  await tab.page.evaluate(() => {
    viewer.world.place({ kind: "foundation", at: [0, 0, 3], material: "wood" });
    viewer.step(1);
  });
  await tab.press("Map");
  await tab.look([1, 1, 1], 32);
  await tab.press("Fire");
  await tab.click([0.5, 0.5, 3]);
  await tab.sees("result", "The foundation is burning.");
  await tab.click([0.5, 0.5, 3]);
  await tab.sees("result", "Put out 1 piece.");
  await tab.close();
});

test("the siege opens, every layer draws, and its export replays", async () => {
  const tab = await open("siege");
  await tab.sees("stats", / [1-9][\d,]* fallen/);
  const found = [
    "Where the chosen body",
    "Support fades",
    "has left",
    /[1-9]\d* places sheltered/,
    /[1-9]\d* voxels wet/,
    /places seen/,
  ];
  for (const text of found) {
    await tab.page.keyboard.press("l");
    await tab.sees("about-layer", text);
  }
  await exportAndReplay(tab);
  await tab.close();
});

test("a castle of 20,000 pieces takes at most 200 draw calls, shadows included", async (context) => {
  const tab = await openTab(browser, `${site.address}/?paused&scene=city`, { width: 320, height: 240 });
  await tab.look([0, 0, 20], 900);
  const [pieces, calls] = await tab.page.evaluate(() => {
    const { stage, pieces } = viewer.view;
    viewer.step(20);
    [stage.renderer.info.autoReset, stage.dirty] = [false, true];
    stage.renderer.info.reset();
    viewer.view.render();
    return [pieces.records.size, stage.renderer.info.render.calls];
  });
  context.diagnostic(`${pieces} pieces in ${calls} draw calls`);
  assert.ok(pieces > 19_900 && calls > 10 && calls <= 200);
  await tab.close();
});

test("files are opened and stepped through; a bad one says why and changes nothing", async () => {
  const tab = await openTab(browser, `${site.address}/?scene=flat`, { width: 390, height: 700 });
  const markup = "<img src=x onerror=alert(1)>";
  const pieces = `pieces:\n  - { kind: post, cells: [{ z: [0, 1], fill: 1 }] }`;
  const ops = [
    { op: "place", kind: "post", at: [0, 0, 1], as: markup, expect: { ok: true } },
    { op: "step", from: [1, 0, 1], dir: "w", expect: { ok: true } },
  ];
  const scenario = JSON.stringify({ about: markup, pieces: "kit/posts.yml", do: ops });
  await tab.drop({ "a.json": scenario });
  await tab.sees("toast", "a.json needs kit/posts.yml");
  await tab.drop({ [`${markup}.json`]: scenario, "posts.yml": pieces });
  await tab.sees("script-name", markup);
  await tab.press("Next");
  await tab.sees("script-state", "1 of 2 run, 0 missed");
  await tab.press("Run all");
  await tab.sees("script-state", /2 of 2 run, 1 missed[^]*expected ok to be true/);

  const before = await tab.hash();
  /** @type {[Record<string, string>, RegExp][]} */
  const bad = [
    [{ "0_0_0.rle": "\x02\x01\x02\x02\x01" }, /0_0_0\.rle.*truncated/],
    [{ "kit.yml": "pieces:\n  - kind: wall\n    cels: []" }, /kit\.yml, line 3/],
    [{ "posts.yml": pieces, "town.csv": "a,b\n1,2" }, /town\.csv/],
    [{ "cut.json": '{"do": [' }, /cut\.json.*cut short/],
    [{ "notes.txt": "hello" }, /notes\.txt: the viewer opens/],
    [{ "a.yml": pieces, "b.yml": pieces }, /a\.yml, b\.yml: open one catalogue at a time/],
    [{ "a.json": scenario, "b.json": scenario }, /open one scenario at a time/],
    [{ "a.json": scenario, "posts.yml": pieces, "Posts.yml": pieces }, /Two files are named Posts\.yml/],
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
  for (const key of ["ArrowDown", "ArrowDown", "ArrowDown", "Enter"]) await tab.page.keyboard.press(key);
  await tab.sees("result", "Built pair.yml: 2 pieces");
  assert.equal(await tab.page.locator("img").count(), 1);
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
  assert.ok(roof && (await standing(tab)).length > 5000);
  /** @type {Point} */
  const top = [roof.at[0] + 0.5, roof.at[1] + 0.5, roof.at[2] + 0.25];
  await tab.look(top, 20, [0, -0.01, 1]);
  await tab.hover(top);
  await tab.sees("card", /roof, .*HP \d+/);
  await exportAndReplay(tab);
  await tab.close();
});

test("a wall built in one tab appears in a second, and its builder stays the same player", async (context) => {
  /** @param {string} listen */
  const serve = (listen) => {
    const options = ["serve", "--listen", listen, "--view", "1", "--web", SITE, "--db", "live.db"];
    const started = spawn(command(), options, { cwd: scratch, stdio: ["ignore", "pipe", "inherit"] });
    context.after(() => started.kill());
    return started;
  };
  const server = serve("127.0.0.1:0");
  const first = await Promise.race([once(createInterface(server.stdout), "line"), once(server, "exit")]);
  const address = /http:\S+/.exec(String(first[0]))?.[0];
  assert.ok(address, "the server did not start");

  const tabs = [];
  for (let count = 0; count < 2; count++) {
    const tab = await openTab(browser, `${address}/?scene=live`, { width: 800, height: 400 });
    await tab.page.waitForFunction(() => viewer.live?.at && viewer.view.pieces.records.size > 0);
    tabs.push(tab);
  }
  const [builder, watcher] = tabs;
  const [x, y, z] = await builder.page.evaluate(() => viewer.live?.at ?? [0, 0, 0]);
  await builder.look([x, y - 3, z], 12, [0, -0.3, 1]);
  await builder.page.keyboard.press("2");
  await builder.click([x + 0.5, y - 2.5, z]);
  await builder.sees("result", /^Built wall/);
  /** @param {Tab} tab @param {boolean} stands */
  const seesWall = (tab, stands) =>
    tab.page.waitForFunction(
      ([x, y, stands]) =>
        stands ===
        [...viewer.view.pieces.records.values()].some(({ at, id }) => at[0] === x && at[1] === y && id < 2 ** 52),
      /** @type {const} */ ([x, y - 3, stands]),
    );
  await Promise.all(tabs.map((tab) => seesWall(tab, true)));
  await builder.page.keyboard.press("z");
  await seesWall(watcher, false);

  await builder.page.keyboard.press("3");
  await builder.click([x + 2.5, y - 2.5, z]);
  await builder.page.waitForFunction(([x, y]) => viewer.live?.at?.[0] === x && viewer.live.at[1] === y, [x + 2, y - 3]);
  const who = () => builder.page.evaluate(() => [viewer.live?.player, viewer.live?.at]);
  const before = await who();
  await builder.page.waitForFunction(() => viewer.world.replica({ peek: true }).pending === 0);
  await builder.page.reload();
  await builder.page.waitForFunction(() => "viewer" in window && viewer.live?.status === "live");
  assert.deepEqual(await who(), before, "a reload keeps the guest, and its place");
  server.kill("SIGKILL");
  await builder.sees("toast", "The connection to the server was lost");
  serve(new URL(address).host);
  await builder.sees("toast", "You are back on the server");
  assert.deepEqual(await who(), before, "so does a restart");
  for (const tab of tabs) await tab.close(/ERR_CONNECTION_REFUSED/);
});
