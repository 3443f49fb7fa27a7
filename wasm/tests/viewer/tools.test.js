// Each tool does what it shows, and says what happened.
import assert from "node:assert/strict";
import { test } from "node:test";

import { open, openMap, profile } from "../support/viewer.js";

/** @typedef {import("wallwalk").Point} Point */

test("a house is built by clicking, walked upstairs, brought down, and replayed by the command", async () => {
  const tab = await openMap();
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
  await tab.page.uncheck("#snap");
  await build("wall", [-1, 7], [0, 2]);
  await tab.frames();
  assert.doesNotMatch(await tab.page.innerText("#card"), /Refused/, "a good build is not followed by a refusal");
  await build("wall", [7], [2]);
  await tab.sees("toast", /another piece is already there \(taken\)/);
  await tab.sees("card", "Refused");
  await tab.type("r");
  await build("wall", [2, 4, 6], [0, 4]);
  await build("wall", [0], [4, 0]);
  await tab.type("z");
  await build("gate", [0], [0]);
  await tab.type("r", "r", "r");
  await build("stairs", [1], [0]);
  await build("pillar", [7], [0]);
  await build("floor", [7], [0]);
  const built = await tab.standing();
  assert.deepEqual([built.length, ...built.slice(-3)], [15, "stairs 1,0,1", "pillar 7,0,1", "floor 7,0,4"]);

  await tab.press("Path");
  await clickTiles([7], [-3, 1]);
  await tab.sees("result", /^Found: 1\d steps[^“]*$/);
  await tab.press("Ray");
  await clickTiles([0], [-3, 2]);
  await tab.sees("result", /^Stopped by a wood gate/);
  await tab.hover([3.5, 0.5, 1]);
  await tab.sees("card", /stairs, wood.*HP 200 of 200, stability 100%.*Nothing would fall/);

  await tab.press("Dig");
  await clickTiles([0, 3, 6, 9], [-1, 2, 5]);
  await tab.press("Step");
  await tab.sees("stats", "0 pieces · 15 fallen · tick 1");
  await tab.exportAndReplay();
  await tab.close();
});

test("the ghost snaps, is raised, and builds rows and blueprints", async () => {
  const tab = await openMap();
  await tab.press("Build");
  await tab.page.check("#row");
  await tab.click([-6.5, -3.5, 1]);
  await tab.hover([-6.5, 3.5, 1]);
  await tab.sees("card", "Stability 100%, 4 pieces");
  await tab.click([-6.5, 3.5, 1]);
  await tab.sees("result", "Built a row of 4");
  await tab.page.uncheck("#row");
  // Straight down on a wall's top, which to the rules has no thickness.
  await tab.click([-6.05, -3.5, 4]);
  await tab.sees("result", "Built wall at -7, -4, 4");

  await tab.page.selectOption("#kind", "floor");
  await tab.click([-1.5, -3.5, 1], [0.5, -2.5, 1]);
  assert.deepEqual((await tab.standing()).slice(-2), ["floor -2,-4,1", "floor 0,-4,1"], "the second is in line");
  await tab.press("Raise");
  await tab.type("PageUp", "PageUp");
  await tab.sees("lift", "+3 m");
  await tab.hover([-1.5, 7.5, 1]);
  await tab.sees("card", "nothing would hold it");
  await tab.type("PageDown", "PageDown", "PageDown");

  await tab.page.selectOption("#kind", { label: "Blueprint: tower" });
  await tab.hover([2.5, 1.5, 1]);
  await tab.sees("card", /Stability \d+%, \d+ pieces/);
  const promised = Number(/(\d+) pieces/.exec(await tab.page.innerText("#card"))?.[1]);
  await tab.click([2.5, 1.5, 1]);
  assert.equal((await tab.standing()).length, 7 + promised);
  await tab.type("z");
  await tab.page.check("#mirror");
  await tab.click([7.5, 1.5, 1]);
  const easts = (await tab.standing()).slice(7).map((piece) => Number(/ (-?\d+)/.exec(piece)?.[1]));
  assert.ok(easts.length === promised && Math.max(...easts) <= 8, "a mirrored tower reaches west of its origin");
  await tab.exportAndReplay();
  await tab.close();
});

test("a finger sees the ghost before it builds, and no refusal after", async () => {
  const tab = await open("flat", await profile({ viewport: { width: 390, height: 700 }, hasTouch: true }));
  await tab.look([0, 0, 1], 20, [1, 0, 0.5]);
  await tab.press("Build");
  const grass = await tab.colourAt([1, 1, 3]);
  await tab.tap([0.5, 0.5, 1]);
  await tab.sees("card", /Stability 100%.*Tap it again/);
  assert.ok((await tab.colourAt([1, 1, 3]))[2] > grass[2] + 50, "the ghost is drawn");
  assert.deepEqual(await tab.standing(), []);
  await tab.tap([0.5, 0.5, 1]);
  await tab.sees("result", "Built wall at 0, 0, 1");
  await tab.page.locator("#card").waitFor({ state: "hidden" });
  await tab.close();
});

test("a click meets what is drawn, and while paused what is destroyed is not", async () => {
  const tab = await open("flat");
  await tab.look([0, 0, 1], 20, [1, 0, 0.2]);
  /** @type {Point} */
  const face = [1.1, 0.7, 2.2];
  const grass = await tab.colourAt(face);
  await tab.stage({ op: "place", kind: "wall", at: [0, 0, 1] });
  assert.notDeepEqual(await tab.colourAt(face), grass);
  await tab.press("Damage");
  await tab.click(face);
  await tab.sees("result", "Destroyed the wall.");
  assert.deepEqual(await tab.colourAt(face), grass);

  await tab.type("z");
  await tab.sees("toast", "Undid");
  // From the west, over the top of the wall, the ray passes above its middle.
  await tab.look([0, 0, 1], 20, [-1, 0, 1]);
  await tab.click([1.08, 0.5, 4]);
  await tab.sees("result", "Destroyed the wall.");

  // A foundation's origin is none of its cells.
  await tab.stage({ op: "place", kind: "foundation", at: [0, 0, 3], material: "wood" });
  await tab.press("Fire");
  await tab.click([0.5, 0.5, 3]);
  await tab.sees("result", "The foundation is burning.");
  await tab.click([0.5, 0.5, 3]);
  await tab.sees("result", "Put out 1 piece.");
  await tab.close();
});

test("an answer names its body, tells of a moved goal, and follows the options and the world", async () => {
  const tab = await openMap();
  // A closed cell of 2 by 2 tiles.
  /** @type {[x: number, y: number, turns: number][]} */
  const walls = [
    [1, 0, 0],
    [-1, 0, 0],
    [0, 0, 1],
    [0, 2, 1],
  ];
  await tab.stage(
    ...walls.map(([x, y, turns]) => /** @type {const} */ ({ op: "place", kind: "wall", at: [x, y, 1], turns })),
  );
  await tab.press("Path");
  await tab.click([-5.5, 0.5, 1], [1.5, 1.5, 1]);
  await tab.sees("result", /^No path: the way is blocked[^“]*$/);
  await tab.page.check("#break");
  await tab.sees("result", /^Found: .*breaking wood wall\.$/);
  await tab.page.selectOption("#body", "ogre");
  await tab.sees(
    "result",
    /“Ogre, 3 m, 2 wide” cannot stand where you clicked, so the goal was moved to \d, \d at 1.00 m/,
  );
  await tab.page.selectOption("#body", "dog");
  await tab.stage({ op: "remove", piece: 2 });
  await tab.sees("result", /^Found: 7 steps, cost 7.4\.$/);

  await tab.press("Inspect");
  await tab.click([1.5, 1.5, 1]);
  await tab.sees("result", /^Steps of “Dog, 1 m, no ladders” from 1, 1 at 1.00 m\. .*blocked/);
  await tab.page.selectOption("#body", "person");
  await tab.sees("result", "Steps of “Person, 2 m”");
  await tab.close();
});

test("a character walks by keys and by clicks, climbs a tower, and is hunted through a wall", async () => {
  const tab = await openMap();
  const feet = () =>
    tab.page.evaluate(() => {
      const hero = viewer.world.entity({ id: viewer.player });
      return hero.ok ? hero.character?.feet : undefined;
    });
  /** Runs ticks at once, and leaves the game paused. @param {number} ticks */
  const wait = (ticks) =>
    tab.page.evaluate((ticks) => {
      viewer.paused = true;
      viewer.step(ticks);
    }, ticks);
  await tab.press("Walk");
  await tab.click([-4.5, -4.5, 1]);
  await tab.page.keyboard.down("d");
  await wait(4);
  await tab.page.keyboard.up("d");
  const [x = 0, y] = (await feet()) ?? [];
  assert.ok(x >= -3.5 && y === -4.5, `D goes east on a map: ${x}, ${y}`);
  await tab.page.evaluate(() => {
    dispatchEvent(new KeyboardEvent("keydown", { key: " ", code: "Space" }));
    dispatchEvent(new KeyboardEvent("keyup", { key: " ", code: "Space" }));
    viewer.paused = true;
    viewer.step(4);
  });
  assert.ok(((await feet())?.[2] ?? 0) > 1.5, "Space jumps");

  await wait(20);
  const top = await tab.page.evaluate(() => {
    const tower = viewer.world.blueprint({ name: "tower", at: [2, 2] });
    viewer.settle();
    return tower.ok ? tower.spots.top : undefined;
  });
  assert.ok(top);
  await tab.look(top, 36);
  await tab.click([top[0] + 0.5, top[1] + 0.5, top[2]]);
  await tab.sees("result", /^Found/);
  await wait(900);
  const [east = 0, north = 0, up = 0] = (await feet()) ?? [];
  assert.ok(Math.hypot(east - top[0] - 0.5, north - top[1] - 0.5, up - top[2]) < 0.2, `${east}, ${north}, ${up}`);

  await tab.press("Hunters");
  await wait(2500);
  await tab.sees("hunting", /^5 hunters, [1-5] caught you/);
  await tab.sees("stats", / [1-9]\d* fallen/);
  await tab.press("Leave");
  assert.deepEqual(await tab.page.evaluate(() => viewer.world.entities().entities), []);
  await tab.close();
});

test("with weight on, strain is drawn and the ghost refuses what is too heavy; a site is told from a finished piece", async () => {
  const tab = await open("flat");
  await tab.look([0, 0, 2], 16, [0, -1, 0.6]);
  await tab.stage(
    { op: "place", kind: "block", at: [0, 0, 1], material: "thatch" },
    { op: "place", kind: "block", at: [0, 0, 2], material: "metal" },
    { op: "place", kind: "block", at: [3, 0, 1], material: "stone" },
  );
  await tab.press("Strain");
  await tab.sees("found", "Nothing has weight yet.");
  await tab.page.check("#load");
  await tab.sees("found", /The greatest strain is [78]0%/);
  const [strained, idle] = [await tab.colourAt([0.5, 0, 2.5]), await tab.colourAt([3.5, 0, 1.5])];
  assert.ok(strained[1] > strained[2] + 40 && idle[2] > idle[1] + 20, `${strained.join()} and ${idle.join()}`);
  await tab.hover([0.5, 0.5, 3]);
  await tab.sees("card", "Weighs 7,800 kg, and takes 2,200 kg more");
  await tab.press("Build");
  await tab.page.selectOption("#kind", "block");
  await tab.page.selectOption("#material", "stone");
  await tab.hover([0.5, 0.5, 3]);
  await tab.sees("card", "(too_heavy)");
  await tab.press("Stability");
  const steady = await tab.colourAt([0.5, 0, 2.5]);
  await tab.stage({ op: "remove", piece: 1 });
  const doomed = await tab.colourAt([0.5, 0, 2.5]);
  assert.ok(steady[2] > steady[0] && doomed[0] > doomed[2] + 80, "what has lost its support is drawn as doomed");
  await tab.press("Strain");
  await tab.type("z");
  await tab.sees("found", "Nothing has weight yet.");
  assert.equal(await tab.page.isChecked("#load"), false);

  await tab.drop({
    "slow.yml": `materials: [{ name: wood, build-ticks: 100, vertical-loss: 0.1, horizontal-loss: 0.2, min-stability: 0.1 }]
pieces: [{ kind: post, cells: [{ z: [0, 1], fill: 1 }] }]`,
  });
  await tab.sees("toast", "slow.yml has 1 kind");
  await tab.type("Enter");
  await tab.sees("result", "Began post");
  await tab.type("1");
  await tab.sees("card", "unfinished for 100 more ticks");
  await tab.close();
});
