// The viewer as a player on `wallwalk serve`.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";

import { init, World } from "wallwalk";
import { WebSocketServer } from "ws";

import { command, houses, open, openTab, profile, scratch, SITE } from "../support/viewer.js";

/** @typedef {import("../support/viewer.js").Tab} Tab */

await init();
const flat = new World();
flat.flat({ height: 5, from: [0, 0], to: [31, 31] });
const encoded = flat.encodeTerrain({ from: [0, 0, 0], to: [31, 31, 9] });
assert.ok(encoded.ok);
mkdirSync(join(scratch, "flat"));
writeFileSync(join(scratch, "flat/0_0_0.rle"), encoded.chunks[0].bytes, "base64");
writeFileSync(
  join(scratch, "hut.yml"),
  "name: hut\npieces: [{kind: block, at: [0, 0, 0]}, {kind: block, at: [0, 1, 0]}]",
);

/** Serves level ground 5 m high, with players at (16, 16). @param {import("node:test").TestContext} context @param {string} options */
async function serve(context, options, listen = "127.0.0.1:0") {
  const words = `serve --terrain flat --spawn 16,16 --listen ${listen} ${options}`.split(" ");
  const server = spawn(command(), [...words, "--web", SITE], { cwd: scratch, stdio: ["ignore", "pipe", "ignore"] });
  context.after(() => server.kill("SIGKILL"));
  const first = await Promise.race([once(createInterface(server.stdout), "line"), once(server, "exit")]);
  const address = /http:\S+/.exec(String(first[0]))?.[0];
  assert.ok(address, "the server did not start");
  return { server, address };
}

/** Joins, and looks straight down. @param {string} address @param {import("../support/viewer.js").Context} [context] */
async function enter(address, context) {
  const tab = await openTab(`${address}/?scene=live`, context);
  await tab.page.waitForFunction(() => viewer.live?.at && viewer.view.centre[2] === 5);
  await tab.press("Map");
  await tab.look([16, 16, 5], 24);
  return tab;
}

/** Waits until just so many pieces are drawn, all confirmed. @param {Tab} tab @param {number} count */
const seesPieces = ({ page }, count) =>
  page.waitForFunction((count) => {
    const ids = [...viewer.view.pieces.records.keys()];
    return (
      ids.length === count && ids.every((id) => id < 2 ** 52) && viewer.world.replica({ peek: true }).pending === 0
    );
  }, count);

test("a wall built in one tab appears in a second, and each stays the same player", async (context) => {
  const { server, address } = await serve(context, "--db live.db");
  const browser = await profile();
  const [watcher, builder] = [await enter(address, browser), await enter(address, browser)];
  await builder.press("Build");
  await builder.click([19.5, 13.5, 5]);
  await builder.sees("result", /^Built wall/);
  await seesPieces(watcher, 1);
  await builder.type("z");
  await seesPieces(watcher, 0);
  await builder.type("y");
  await seesPieces(watcher, 1);
  await builder.press("Attack");
  await builder.click([20, 13.5, 8]);
  await builder.sees("toast", "started without --allow attack");
  await builder.press("Remove");
  await builder.click([20, 13.5, 8]);
  await seesPieces(watcher, 0);
  await builder.type("z");
  await seesPieces(watcher, 1);
  await watcher.close();

  await builder.press("Walk");
  await builder.click([14.5, 13.5, 5]);
  await builder.page.waitForFunction(() => viewer.live?.at?.join() === "14,13,5");
  const who = () => builder.page.evaluate(() => [viewer.live?.player, viewer.live?.at]);
  const before = await who();
  await seesPieces(builder, 1);
  await builder.reload();
  await builder.page.waitForFunction(() => viewer.live?.status === "live" && viewer.view.centre[2] === 5);
  assert.deepEqual(await who(), before, "a reload keeps the guest and its place, though the first tab's is free");

  server.kill("SIGKILL");
  await builder.sees("toast", "The connection to the server was lost");
  await builder.sees("link", "You are not connected");
  await builder.press("Build");
  await builder.click([12.5, 11.5, 5]);
  await builder.sees("toast", "Cannot build wall. You are not connected to the server.");
  await builder.sees("card", "✕ You are not connected");
  const [red, , blue] = await builder.colourAt([13, 12, 7]);
  assert.ok(red > blue + 60, "the ghost is red");
  await serve(context, "--db live.db", new URL(address).host);
  await builder.sees("toast", "You are back on the server");
  assert.deepEqual(await who(), before, "so does a restart");

  await builder.drop({ "inn.csv": houses(15) });
  await builder.sees("question", "Leave the server, and open inn.csv?");
  await builder.press("Cancel");
  await builder.sees("stats", "1 piece · 0 fallen · live");
  await builder.close(/ERR_CONNECTION_REFUSED/);
});

test("a character walks, strikes, digs and builds what is offered; a slow server is not said to refuse", async (context) => {
  const { address } = await serve(context, "--free --allow attack,dig --blueprint hut.yml");
  const browser = await profile();
  /** What the server has said, while the test holds that back. @type {(() => void)[] | undefined} */
  let heldBack;
  await browser.routeWebSocket(/\/ws$/, (page) => {
    page
      .connectToServer()
      .onMessage((message) => (heldBack ? heldBack.push(() => page.send(message)) : page.send(message)));
  });
  const release = () => {
    for (const send of heldBack ?? []) send();
    heldBack = undefined;
  };
  const tab = await enter(address, browser);
  await tab.press("Walk");
  await tab.click([17.5, 14.5, 5]);
  await tab.page.waitForFunction(() => viewer.live?.at?.join() === "17,14,5");
  await tab.press("Build");
  await tab.look([16, 16, 5], 24);
  await tab.page.selectOption("#kind", { label: "Blueprint: hut" });
  await tab.click([13.5, 16.5, 5]);
  await tab.sees("result", "Built hut: 2 pieces");
  await tab.press("Attack");
  await tab.click([13.5, 16.5, 6]);
  await tab.sees("result", "Struck the block: 75 HP left.");
  await tab.press("Dig");
  await tab.click([19.5, 12.5, 5]);
  await tab.sees("result", "Dug at 19, 12, 4.");
  assert.equal(await tab.page.evaluate(() => viewer.world.block({ at: [19, 12, 4] }).block), "air");
  await tab.type("z");
  await tab.sees("toast", "A server cannot undo the dig.");
  await seesPieces(tab, 2);
  await tab.type("z", "z");
  await seesPieces(tab, 0);

  await tab.press("Build");
  await tab.page.selectOption("#kind", "wall");
  heldBack = [];
  await tab.click([20.5, 16.5, 5]);
  await tab.sees("result", "Asked the server for the wall");
  await tab.click([14.5, 12.5, 5]);
  await tab.page.waitForFunction(() => viewer.view.pieces.records.size === 0);
  await tab.sees("toast", "The server has not answered yet");
  await tab.type("z");
  await tab.sees("toast", "If the server still builds the wall, it will be taken away.");
  release();
  await tab.sees("toast", "The server has now carried out the wall.");
  await seesPieces(tab, 1);
  assert.deepEqual(await tab.standing(), ["wall 20,16,5"]);

  heldBack = [];
  await tab.click([14.5, 12.5, 5]);
  await tab.type("z");
  await tab.sees("toast", /Undid the wall|it will be taken away/);
  release();
  await seesPieces(tab, 1);
  await tab.close();
});

test("the page may follow its player to a zone at another address", async (context) => {
  const zone = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  context.after(() => zone.close());
  await once(zone, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (zone.address());
  const tab = await open("flat");
  const outcome = await tab.page.evaluate((address) => {
    const socket = new WebSocket(address);
    return new Promise((/** @type {(type: string) => void} */ tell) => {
      socket.onopen = socket.onerror = (/** @type {Event} */ { type }) => tell(type);
    });
  }, `ws://127.0.0.1:${port}`);
  assert.equal(outcome, "open");
  await tab.close();
});
