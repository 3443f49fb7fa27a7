// The viewer's own scenes, and their exports.
import assert from "node:assert/strict";
import { test } from "node:test";

import { open, profile } from "../support/viewer.js";

/** Opens a tab's export in its place. @param {import("../support/viewer.js").Tab} tab @param {string} file */
async function reopen(tab, file) {
  const [hash, pieces] = [await tab.hash(), (await tab.standing()).sort()];
  await tab.page.setInputFiles("#files", file);
  await tab.page.waitForFunction(() => viewer.scene === "files");
  await tab.sees("script-state", /^(\d+) of \1 run, 0 missed/);
  assert.deepEqual([await tab.hash(), (await tab.standing()).sort()], [hash, pieces]);
}

test("the siege opens, every layer draws, and its export replays and reopens", async () => {
  const tab = await open("siege");
  await tab.sees("stats", / [1-9][\d,]* fallen/);
  /** @type {[id: string, text: string | RegExp][]} */
  const layers = [
    ["about-layer", "Where the chosen body"],
    ["about-layer", "Support fades"],
    ["found", "Nothing has weight yet"],
    ["about-layer", "has left"],
    ["found", /[1-9]\d* places sheltered/],
    ["found", /[1-9]\d* voxels wet/],
    ["found", /places seen/],
  ];
  for (const [id, text] of layers) {
    await tab.type("l");
    await tab.sees(id, text);
  }
  await tab.press("World");
  await reopen(tab, await tab.exportAndReplay());
  for (const scene of ["hills", "flat"]) {
    await tab.go(scene);
    await tab.press("Step");
    await reopen(tab, await tab.download("export"));
  }
  await tab.close();
});

test("a siege that the user has changed comes back after a reload, and goes on", async () => {
  const tab = await open("siege");
  await tab.type("5", "Enter");
  await tab.sees("result", "Dug at");
  const hash = await tab.hash();
  await tab.reload();
  assert.equal(await tab.hash(), hash);
  await tab.page.evaluate(() => viewer.step(20));
  await tab.sees("stats", "tick 120");
  await tab.exportAndReplay();
  await tab.close();
});

test("a castle of 20,000 pieces takes at most 200 draw calls, shadows included, and its export reopens", async (context) => {
  const tab = await open("city", await profile({ viewport: { width: 320, height: 480 } }));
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
  await reopen(tab, await tab.download("export"));
  await tab.close();
});
