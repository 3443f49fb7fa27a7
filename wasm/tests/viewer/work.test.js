// Nothing that the user has done is lost, unless they say so.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { houses, open, openMap, profile } from "../support/viewer.js";

const POSTS = "pieces:\n  - { kind: post, cells: [{ z: [0, 1], fill: 1 }] }";

test("work outlasts a reload and a change of scene, and is replaced only when the user agrees", async () => {
  const context = await profile();
  const tab = await openMap(context);
  await tab.press("Build");
  await tab.click([0.5, 0.5, 1]);
  const [built, hash] = [["wall 0,0,1"], await tab.hash()];
  await tab.reload();
  assert.deepEqual([await tab.standing(), await tab.hash()], [built, hash]);

  await tab.page.focus("#scene");
  await tab.type("ArrowUp");
  await tab.page.waitForURL(/\?scene=hills$/);
  assert.deepEqual(await tab.standing(), []);
  await tab.type("ArrowDown");
  await tab.page.waitForURL(/\?scene=flat$/);
  assert.deepEqual(await tab.standing(), built);

  const second = await open("flat", context);
  assert.deepEqual(await second.standing(), [], "two tabs do not write over each other");
  await second.type("2", "k", "Enter");
  const other = await second.standing();
  await second.close();
  const third = await open("flat", context);
  assert.deepEqual([await third.standing(), other.length], [other, 1], "a closed tab's work opens in the next");
  await third.close();

  await tab.drop({ "posts.yml": POSTS });
  await tab.sees("question", "What you have done here stays under “Flat ground”");
  await tab.press("Cancel");
  assert.deepEqual(await tab.standing(), built);
  await tab.drop({ "posts.yml": POSTS });
  await tab.press("Open");
  await tab.sees("toast", "posts.yml has 1 kind.");
  await tab.type("2", "Enter");
  await tab.sees("result", "Built post");
  await tab.reload();
  assert.match(tab.page.url(), /scene=files$/);
  assert.match((await tab.standing()).join(), /^post [\d,-]+$/);

  await tab.go("flat");
  await tab.drop({ "a.json": '{"do": []}' });
  await tab.sees("question", "It takes the place of what you have done in “Your files”");
  await tab.press("Cancel");
  await tab.choose("start-over");
  await tab.press("Cancel");
  assert.deepEqual(await tab.standing(), built);
  await tab.choose("start-over");
  await tab.press("Start over");
  await tab.sees("stats", /^0 pieces/);
  await tab.reload();
  assert.deepEqual(await tab.standing(), []);
  await tab.close();
});

test("tabs keep their work apart with no Web Locks, as on plain HTTP, and while one is frozen", async () => {
  const context = await profile();
  await context.addInitScript(() => {
    Reflect.deleteProperty(Navigator.prototype, "locks");
    Object.defineProperty(globalThis, "isSecureContext", { value: false });
  });
  /** @param {import("../support/viewer.js").Tab} tab @param {string} kind */
  const build = async (tab, kind) => {
    await tab.type("2");
    await tab.page.selectOption("#kind", kind);
    await tab.look([0, 0, 1], 36);
    await tab.click([0.5, 0.5, 1]);
    await tab.sees("result", `Built ${kind}`);
  };
  const tabs = await Promise.all([openMap(context), openMap(context)]);
  await build(tabs[0], "wall");
  await build(tabs[1], "door");

  const devTools = await context.newCDPSession(tabs[1].page);
  await devTools.send("Page.setWebLifecycleState", { state: "frozen" });
  const third = await openMap(context);
  assert.deepEqual(await third.standing(), []);
  await build(third, "block");
  await devTools.send("Page.setWebLifecycleState", { state: "active" });

  const kept = [];
  for (const tab of [...tabs, third]) {
    await tab.reload();
    kept.push(...(await tab.standing()));
  }
  assert.deepEqual(kept, ["wall 0,0,1", "door 0,0,1", "block 0,0,1"]);
  for (const tab of [...tabs, third]) await tab.close();
});

test("a browser that stores nothing says so, and still keeps each scene's work while the page lasts", async () => {
  const context = await profile();
  await context.addInitScript(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  const tab = await open("flat", context);
  await tab.type("2", "Enter");
  await tab.sees("toast", "This browser cannot store your work");
  await tab.drop({ "a.json": '{"do": []}' });
  await tab.press("Open");
  await tab.sees("script-name", "a.json");
  await tab.go("flat");
  assert.equal((await tab.standing()).length, 1);
  const isHeldUp = await tab.page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
  assert.ok(isHeldUp);
  await tab.close();
});

test("Undo takes back the work of every tool and a table, one by one, and Redo brings it again", async () => {
  const tab = await openMap();
  const hashes = [await tab.hash()];
  /** @type {[key: string, at: import("wallwalk").Point, what: string][]} */
  const deeds = [
    ["2", [0.5, 0.5, 1], "the door"],
    ["5", [5.5, 5.5, 1], "the dig"],
    ["7", [1, 0.5, 3], "opening the door"],
    ["3", [-4.5, -4.5, 1], "stepping in"],
    ["2", [-3.5, 3.5, 1], "the block"],
    ["6", [-3.5, 3.5, 2], "the fire"],
    ["6", [-3.5, 3.5, 2], "the dousing"],
    ["4", [-3.5, 3.5, 2], "the blow"],
  ];
  for (const [key, at, what] of deeds) {
    await tab.type(key);
    if (key === "2") await tab.page.selectOption("#kind", what.slice(4));
    await tab.look([0, 0, 1], 36);
    await tab.click(at);
    hashes.push(await tab.hash());
    assert.notEqual(hashes.at(-1), hashes.at(-2), what);
  }
  await tab.drop({ "inn.csv": houses(15) });
  await tab.sees("toast", "built 1 of 1 building,");
  const [whats, last] = [[...deeds.map((deed) => deed[2]), "opening inn.csv"], await tab.hash()];

  for (const what of whats.toReversed()) {
    await tab.type("z");
    await tab.sees("toast", `Undid ${what}.`);
    assert.equal(await tab.hash(), hashes.pop(), what);
  }
  await tab.type("z");
  await tab.sees("toast", "There is nothing to undo.");
  await tab.type(...whats.map((_, index) => ["y", "Shift+Z", "Control+y"][index % 3]));
  await tab.sees("toast", "Redid opening inn.csv.");
  assert.equal(await tab.hash(), last);
  await tab.type("z", "z");
  await tab.sees("toast", "Undid the blow.");
  await tab.exportAndReplay();
  await tab.close();
});

test("a save is written, and opened on its own ground from any scene", async () => {
  const tab = await open("hills");
  await tab.type("2", "Enter");
  const [built, hash] = [await tab.standing(), await tab.hash()];
  assert.equal(built.length, 1);
  const save = await tab.download("save");
  await tab.type("z");
  await tab.go("flat");
  await tab.page.setInputFiles("#files", save);
  await tab.sees("toast", /^hills\.sav: 1 piece\.$/);
  assert.deepEqual([await tab.standing(), await tab.hash()], [built, hash]);
  await tab.reload();
  assert.deepEqual(await tab.standing(), built);
  await tab.page.setInputFiles("#files", save);
  await tab.sees("question", "Open hills.sav in place of what you have done here?");
  await tab.press("Cancel");

  await tab.go("flat");
  const bytes = readFileSync(save);
  await tab.drop({ "game.bin": bytes });
  await tab.sees("toast", "A save holds no ground");
  await tab.press("Undo");
  await tab.drop({ "cut.sav": bytes.subarray(0, -3) });
  await tab.sees("toast", /^cut\.sav: /);
  assert.deepEqual(await tab.standing(), []);
  await tab.close();
});
