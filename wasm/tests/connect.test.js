// `connect` over the `ws` package, whose sockets throw an error that nobody listens for.
import assert from "node:assert/strict";
import { once } from "node:events";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";

import { connect, host, init, World } from "wallwalk";
import * as ws from "ws";

await init();
const server = new ws.WebSocketServer({ host: "127.0.0.1", port: 0 });
await once(server, "listening");
after(() => {
  server.close();
});
server.on("connection", (peer) => {
  peer.on("message", () => {
    peer.send(Uint8Array.of(255));
  });
});

function open(world = new World()) {
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const socket = new ws.WebSocket(`ws://127.0.0.1:${port}`);
  const connection = connect(world, /** @type {WebSocket} */ (/** @type {unknown} */ (socket)));
  // `once` would listen for errors too.
  const closed = new Promise((resolve) => socket.on("close", resolve));
  return { world, socket, connection, closed };
}

for (const order of ["close free", "free close", "free"]) {
  for (const isOpen of [false, true]) {
    test(`${order} throws nothing later, ${isOpen ? "with messages under way" : "while connecting"}`, async () => {
      const { world, socket, connection, closed } = open();
      if (isOpen) await once(socket, "open");
      for (const call of order.split(" ")) {
        if (call === "close") connection.close();
        else world.free();
      }
      await closed;
      connection.flush();
      // Long enough for a timer that was left running.
      await setTimeout(120);
    });
  }
}

test("a socket that fails ends its replica", async () => {
  const { world, socket, closed } = open();
  socket.terminate();
  await closed;
  assert.equal(world.replica().status, "closed");
});

test("a second connection closes the first, which then leaves the world alone", async () => {
  const first = open();
  const { world, closed } = open(first.world);
  await first.closed;
  first.connection.close();
  assert.equal(world.replica().status, "joining");
  world.free();
  await closed;
});

test("a client that is sent to another server plays there, and goes back to its own address when that is gone", async () => {
  const [home, away] = [new World(), new World()];
  const listen = () => new ws.WebSocketServer({ host: "127.0.0.1", port: 0 });
  const [door, zone] = [listen(), listen()];
  await Promise.all([once(door, "listening"), once(zone, "listening")]);
  const [first, second] = [door, zone].map(
    (it) => `ws://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (it.address()).port}/ws`,
  );
  assert.ok(first && second);
  home.flat({ height: 1 });
  const hosting = host(home, { at: [0, 0, 1], view: 1 });
  zone.on("connection", (socket) => hosting.accept(socket));
  door.on("connection", (socket) => {
    socket.send(Uint8Array.of(3, 1, second.length, ...Buffer.from(second)));
  });
  /** @type {(string | undefined)[]} */
  const opened = [];
  connect(away, (address) => {
    opened.push(address);
    return /** @type {WebSocket} */ (/** @type {unknown} */ (new ws.WebSocket(address ?? first)));
  });
  while (away.replica({ peek: true }).status !== "live") await setTimeout(10);
  assert.deepEqual([opened, away.replica().notices.map(({ notice }) => notice)], [[undefined, second], ["joined"]]);
  for (const socket of zone.clients) socket.terminate();
  while (opened.length < 4) await setTimeout(10);
  assert.deepEqual(opened.slice(2), [undefined, second]);
  for (const world of [home, away]) world.free();
  for (const it of [door, zone]) it.close();
});

test("a guest comes back by itself after a restart of its host, and not after a kick", async () => {
  const [home, away, own] = [new World(), new World(), new ws.WebSocketServer({ host: "127.0.0.1", port: 0 })];
  await once(own, "listening");
  home.flat({ height: 1 });
  let [hosting, client] = [host(home, { at: [0, 0, 1], view: 1 }), 0];
  own.on("connection", (socket) => (client = hosting.accept(socket)));
  const { port } = /** @type {import("node:net").AddressInfo} */ (own.address());
  connect(away, () => /** @type {WebSocket} */ (/** @type {unknown} */ (new ws.WebSocket(`ws://127.0.0.1:${port}`))));
  /** @param {string} status */
  const until = async (status) => {
    while (away.replica({ peek: true }).status !== status) await setTimeout(10);
    return away.replica();
  };
  const { player } = await until("live");
  hosting = host(home, { at: [5, 5, 1], view: 1 });
  assert.ok((await until("closed")).retry_after);
  const back = await until("live");
  assert.deepEqual([back.player, back.at], [player, [0, 0, 1]]);
  home.hostDisconnect({ client, reason: "bye" });
  assert.equal((await until("closed")).retry_after, undefined);
  for (const world of [home, away]) world.free();
  own.close();
});
