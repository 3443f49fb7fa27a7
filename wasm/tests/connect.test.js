// `connect` over the `ws` package, whose sockets throw an error that nobody listens for.
import assert from "node:assert/strict";
import { once } from "node:events";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";

import { connect, init, World } from "wallwalk";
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
