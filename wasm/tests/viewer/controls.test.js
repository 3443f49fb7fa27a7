// Keys, sliders and panels.
import assert from "node:assert/strict";
import { test } from "node:test";

import { open, openMap, profile } from "../support/viewer.js";

test("Space pauses after a click on a button, and a list keeps the keys that are typed in it", async () => {
  const tab = await openMap();
  await tab.press("Build");
  await tab.click([0.5, 0.5, 1], [5.5, 0.5, 1]);
  await tab.press("Undo");
  await tab.type(" ");
  await tab.sees("pause", "Pause");
  await tab.page.click("#snap");
  await tab.type(" ");
  await tab.sees("pause", "Play");
  assert.deepEqual([await tab.standing(), await tab.page.isChecked("#snap")], [["wall 0,0,1"], false]);

  const centre = () => tab.page.evaluate(() => viewer.view.centre);
  const before = await centre();
  await tab.page.focus("#kind");
  await tab.type("s", "t", "a");
  assert.deepEqual([await centre(), await tab.page.inputValue("#kind")], [before, "stairs"]);
  // Someone who tabs to a button still presses it with Space.
  await tab.page.focus("#redo");
  await tab.type(" ");
  await tab.sees("toast", "Redid the wall.");
  await tab.close();
});

test("Cut keeps its end, a flood shows under any cut, and its level stays when the spring moves", async () => {
  const tab = await openMap();
  await tab.stage({ op: "place", kind: "wall", at: [5, 5, 1] });
  const toTheEnd = async () => {
    await tab.page.focus("#cut");
    await tab.type("End");
    await tab.sees("cut-shown", "none");
  };
  for (const height of ["4.75", "2"]) {
    await tab.page.fill("#cut", height);
    await tab.stage({ op: "damage", piece: 1, hp: 1 });
    assert.equal(await tab.page.inputValue("#cut"), height);
    await toTheEnd();
  }

  await tab.press("Flood");
  await tab.page.fill("#level", "4.5");
  await tab.click([-2.5, -2.5, 1]);
  await tab.sees("level-shown", "4.50 m");
  const isWet = async () => {
    const [red, , blue] = await tab.colourAt([2.5, -4.5, 1]);
    return blue > red + 60;
  };
  await tab.page.fill("#cut", "2");
  assert.ok(await isWet());
  assert.equal(await tab.page.inputValue("#level"), "4.5");
  await tab.page.check("#caves");
  assert.ok(await isWet(), "and where terrain is cut too");
  await tab.page.fill("#level", "1");
  assert.ok(!(await isWet()));
  await tab.close();
});

test("on every screen each control can be reached, a layer's result shows, and the world has room", async () => {
  const tab = await open("flat", await profile({ deviceScaleFactor: 0.25 }));
  await tab.press("Build");
  await tab.press("Flood");
  for (const [width, height] of [
    [1280, 720],
    [768, 1024],
    [1024, 768],
    [390, 844],
    [360, 640],
    [667, 375],
    [844, 390],
  ]) {
    await tab.page.setViewportSize({ width, height });
    await tab.sees("found", "voxels wet");
    const { covered, free } = await tab.page.evaluate(() => {
      const covered = [...document.querySelectorAll("button, select, input, output")].filter((control) => {
        const { left, right, top, bottom } = control.getBoundingClientRect();
        const isAt = (/** @type {number} */ x, /** @type {number} */ y) =>
          control.contains(document.elementFromPoint(x, y));
        const [x, y] = [(left + right) / 2, (top + bottom) / 2];
        const isWhole = isAt(left + 2, y) && isAt(right - 2, y) && isAt(x, top + 2) && isAt(x, bottom - 2);
        return control.checkVisibility() && !isWhole;
      });
      // The pixels of world in a cross through the middle.
      /** @param {number} length @param {(along: number) => Element | null} at */
      const run = (length, at) =>
        Array.from({ length }, (_, along) => at(along)).filter((it) => it?.id === "canvas").length;
      const across = run(innerWidth, (x) => document.elementFromPoint(x, innerHeight / 2));
      const down = run(innerHeight, (y) => document.elementFromPoint(innerWidth / 2, y));
      return { covered: covered.map(({ id, textContent }) => id || textContent), free: Math.min(across, down) };
    });
    assert.deepEqual(covered, [], `at ${width} by ${height}`);
    assert.ok(free >= 240, `at ${width} by ${height} the world has ${free} px`);
  }
  await tab.close();
});
