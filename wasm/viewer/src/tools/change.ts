import type { Voxel } from "wallwalk";

import { removing, switching } from "../game/reversal";
import type { Pick } from "../scene/picking";
import { input, say, write } from "../ui/dom";
import { counted } from "../words";
import { askFor, type Bench, heeded, type Tool } from "./tool";

const BLOW = 300;
const BLAST = { radius: 5, damage: 1500 };
const BURST = "M12 2l2 6 6-3-3 6 5 3-6 1 1 7-5-5-5 4 1-6-6-2 5-3-2-6 5 3z";

/** The piece that was clicked. If it was terrain, the user is told to click `wanted`. */
function clicked({ app }: Bench, { piece }: Pick, wanted = "a piece") {
  const record = piece === null ? undefined : app.view.pieces.records.get(piece);
  if (!record) say(`That is terrain. Click ${wanted}.`);
  return record;
}

export function damage(bench: Bench): Tool {
  const { app } = bench;
  return {
    label: "Damage",
    icon: BURST,
    hint: () =>
      `Click a piece to take ${BLOW} HP from it. What it held falls ${app.paused ? "in the next tick" : "when it goes"}.`,
    options: ["blasting"],
    only: "local",
    click(pick) {
      if (input("blast").checked) {
        const answer = app.change("the blast", (game) => game.do({ op: "blast", at: pick.outside, ...BLAST }));
        if (answer.ok)
          write("result", `Hit ${counted(answer.pieces.length, "piece")} and destroyed ${answer.destroyed}.`);
        heeded(answer, "No blast");
        return;
      }
      const piece = clicked(bench, pick);
      if (!piece) return;
      const answer = app.change("the blow", (game) => game.do({ op: "damage", piece: piece.id, hp: BLOW }));
      if (answer.ok) write("result", answer.hp > 0 ? `${answer.hp} HP left.` : `Destroyed the ${piece.kind}.`);
      heeded(answer, "Cannot damage it");
    },
  };
}

export function attack(bench: Bench): Tool {
  const { app } = bench;
  return {
    label: "Attack",
    icon: BURST,
    hint: () => "Click anyone's piece, within your reach, to strike it.",
    only: "live",
    click(pick) {
      const piece = clicked(bench, pick);
      if (!piece || !app.live) return;
      const done = () => {
        const now = app.world.piece({ piece: piece.id });
        return now.standing ? `Struck the ${piece.kind}: ${now.hp} HP left.` : `The ${piece.kind} is gone.`;
      };
      if (askFor(app.live, "the blow", { do: "attack", piece: piece.id }, done)) app.history.add({ what: "the blow" });
    },
  };
}

export function remove(bench: Bench): Tool {
  const { app } = bench;
  return {
    label: "Remove",
    icon: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
    hint: () => "Click a piece of your own, within your reach, to take it away.",
    only: "live",
    click(pick) {
      const piece = clicked(bench, pick);
      if (!piece || !app.live) return;
      const what = `taking away the ${piece.kind}`;
      const deed = askFor(app.live, what, { do: "remove", piece: piece.id }, () => `Took away the ${piece.kind}.`);
      if (deed) app.history.add(removing(app.live, what, piece));
    },
  };
}

export function dig({ app, hovering }: Bench): Tool {
  return {
    label: "Dig",
    icon: "M17 3l4 4M19 5l-9 9M7 11l6 6-3 3c-2 2-7 1-7 1s-1-5 1-7z",
    hint: () =>
      `Click to dig ${app.live ? "out a voxel within your reach" : "a pit 3 m wide"}. A wall is undermined when the ground goes from both its sides.`,
    previews: true,
    hover({ voxel }) {
      hovering.box(voxel, app.live ? 0 : 1, app.live?.offline ? "red" : "orange");
      return undefined;
    },
    click({ voxel }) {
      const [[x, y, z], what, said] = [voxel, "the dig", `Dug at ${voxel.join(", ")}.`];
      const corner = (by: number): Voxel => [x + by, y + by, z + by];
      if (app.live) {
        if (askFor(app.live, what, { do: "dig", at: voxel }, () => said)) app.history.add({ what });
        return;
      }
      const answer = app.change(what, (game) =>
        game.do({ op: "terrain", from: corner(-1), to: corner(1), block: "air" }),
      );
      if (heeded(answer, "Cannot dig")) write("result", said);
    },
  };
}

export function light(bench: Bench): Tool {
  const { app } = bench;
  return {
    label: "Fire",
    icon: "M12 2c1 5 7 7 7 13a7 7 0 0 1-14 0c0-2 1-4 3-6 0 2 1 3 2 3 0-4 0-7 2-10z",
    hint: () => "Click wood or thatch to light it, and again to douse it. Fire spreads by touch, and stone stops it.",
    only: "local",
    click(pick) {
      const piece = clicked(bench, pick);
      if (piece?.burning) {
        const { out } = app.change("the dousing", (game) => game.do({ op: "douse", voxels: [pick.voxel] }));
        write("result", `Put out ${counted(out, "piece")}.`);
      } else if (piece) {
        const answer = app.change("the fire", (game) => game.do({ op: "ignite", piece: piece.id }));
        if (heeded(answer, "Cannot light it")) write("result", `The ${piece.kind} is burning.`);
      }
    },
  };
}

export function door(bench: Bench): Tool {
  const { app } = bench;
  return {
    label: "Door",
    icon: "M4 21h16M7 21V3h10v18M14 12v1",
    hint: () => "Click a door, gate or hatch to open or close it.",
    click(pick) {
      const record = clicked(bench, pick, "a door, a gate or a hatch");
      if (!record) return;
      const [piece, open] = [record.id, !record.open];
      const [what, said] = [`${open ? "opening" : "closing"} the ${record.kind}`, open ? "Open." : "Closed."];
      const request = { do: "door", piece, open } as const;
      if (!app.live) {
        if (
          heeded(
            app.change(what, (game) => game.do({ op: "door", piece, open })),
            "Cannot open it",
          )
        )
          write("result", said);
      } else if (askFor(app.live, what, request, () => said)) {
        app.history.add(switching(app.live, what, request, { ...request, open: !open }));
      }
    },
  };
}
