// One end of a game with godot-ext/tests/duel.gd: `duel.js` hosts, and `duel.js PORT` joins. Both print their hash.
import assert from "node:assert/strict";
import { once } from "node:events";
import { setTimeout } from "node:timers/promises";

import { connect, host, init, World } from "wallwalk";
import * as ws from "ws";

await init();
const [world, port] = [new World(), process.argv.at(2)];
const report = () => {
  const hashes = [-1, 0].flatMap((x) => [-1, 0].map((y) => world.hash({ chunk: [x, y] }).hash));
  console.log(`hash ${hashes.join(" ")} pieces ${world.pieces().pieces.length}`);
};

if (port === undefined) {
  world.flat({ height: 1 });
  world.rules({ attack: true, dig: true, claim: true });
  world.place({ kind: "wall", at: [3, 0, 1], owner: 5 });
  const server = new ws.WebSocketServer({ host: "127.0.0.1", port: 0 });
  const hosting = host(
    world,
    { at: [0, 0, 1] },
    {
      allow: (_, request) => request.do !== "place" || request.kind !== "pillar",
      damage: () => 70,
      heard: (player) => {
        report();
        hosting.say(player, "bye");
      },
      told: ({ news }) => {
        if (news !== "ended") return;
        hosting.close();
        server.close();
      },
    },
  );
  server.on("connection", (socket) => hosting.accept(socket));
  await once(server, "listening");
  console.log(`port ${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`);
} else {
  const socket = () => /** @type {WebSocket} */ (/** @type {unknown} */ (new ws.WebSocket(`ws://127.0.0.1:${port}`)));
  const connection = connect(world, socket);
  /** @type {string[]} */
  const notices = [];
  /** @param {(link: import("wallwalk").Replica) => boolean} holds */
  const until = async (holds) => {
    for (;;) {
      const link = world.replica();
      notices.push(...link.notices.map(({ notice }) => notice));
      if (holds(link)) return;
      await setTimeout(20);
    }
  };
  await until(({ chunks }) => chunks === 81);
  /** @type {import("wallwalk").Request[]} */
  const requests = [
    { do: "attack", piece: 1 },
    { do: "dig", at: [0, 2, 0] },
    { do: "claim", from: [-5, -5], to: [-1, -1] },
    { do: "row", kind: "block", at: [-2, -1, 1], count: 3, apart: [0, 1, 0] },
    { do: "place", kind: "pillar", at: [0, -2, 1] },
  ];
  for (const request of requests) assert.ok(world.request(request).ok, request.do);
  await until(({ pending }) => pending === 0);
  world.say({ text: "done" });
  await until(() => notices.includes("message"));
  assert.equal(notices.filter((notice) => notice === "rolled_back").length, 1);
  const wall = world.piece({ piece: 1 });
  assert.equal(wall.standing && wall.hp, 230);
  report();
  connection.close();
}
