import type { Voxel } from "wallwalk";

import { counted, input, say, write } from "../ui/dom";
import { type Bench, heeded, type Tool } from "./tool";

const BLOW = 300;
const BLAST = { radius: 5, damage: 1500 };

export function damage({ app }: Bench): Tool {
  return {
    label: "Damage",
    icon: "M12 2l2 6 6-3-3 6 5 3-6 1 1 7-5-5-5 4 1-6-6-2 5-3-2-6 5 3z",
    hint: () => `Click a piece to take ${BLOW} HP from it. What it held falls when it goes.`,
    options: ["blasting"],
    only: "local",
    click({ piece, outside }) {
      if (input("blast").checked) {
        const answer = app.game.do({ op: "blast", at: outside, ...BLAST });
        if (answer.ok)
          write("result", `Hit ${counted(answer.pieces.length, "piece")} and destroyed ${answer.destroyed}.`);
        heeded(answer, "No blast");
      } else if (piece !== null) {
        const answer = app.game.do({ op: "damage", piece, hp: BLOW });
        if (answer.ok) write("result", answer.hp > 0 ? `${answer.hp} HP left.` : "Destroyed.");
        heeded(answer, "Cannot damage it");
      }
    },
  };
}

export function remove({ app }: Bench): Tool {
  return {
    label: "Remove",
    icon: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
    hint: () => "Click a piece of your own, within reach, to take it away.",
    only: "live",
    click({ piece }) {
      if (piece !== null && app.live) heeded(app.live.request({ do: "remove", piece }), "Cannot remove it");
    },
  };
}

export function dig({ app, hovering }: Bench): Tool {
  return {
    label: "Dig",
    icon: "M17 3l4 4M19 5l-9 9M7 11l6 6-3 3c-2 2-7 1-7 1s-1-5 1-7z",
    hint: () => "Click to dig a pit 3 m wide. A wall is undermined when the ground goes from both its sides.",
    only: "local",
    hover({ voxel }) {
      hovering.box(voxel, 1, "orange");
      return undefined;
    },
    click({ voxel: [x, y, z] }) {
      const corner = (by: number): Voxel => [x + by, y + by, z + by];
      heeded(app.game.do({ op: "terrain", from: corner(-1), to: corner(1), block: "air" }), "Cannot dig");
    },
  };
}

export function light({ app }: Bench): Tool {
  return {
    label: "Fire",
    icon: "M12 2c1 5 7 7 7 13a7 7 0 0 1-14 0c0-2 1-4 3-6 0 2 1 3 2 3 0-4 0-7 2-10z",
    hint: () => "Click wood or thatch to light it, and again to douse it. Fire spreads by touch, and stone stops it.",
    only: "local",
    click({ piece, voxel }) {
      const record = piece === null ? undefined : app.view.pieces.records.get(piece);
      if (record?.burning) {
        write("result", `Put out ${counted(app.game.do({ op: "douse", voxels: [voxel] }).out, "piece")}.`);
      } else if (record && heeded(app.game.do({ op: "ignite", piece: record.id }), "Cannot light it")) {
        write("result", `The ${record.kind} is burning.`);
      }
    },
  };
}

export function door({ app }: Bench): Tool {
  return {
    label: "Door",
    icon: "M4 21h16M7 21V3h10v18M14 12v1",
    hint: () => "Click a door, gate or hatch to open or close it. An open door is still clicked in its doorway.",
    click({ piece }) {
      if (piece === null) {
        say("That is terrain. Click a door, a gate or a hatch.");
        return;
      }
      const open = !app.view.pieces.records.get(piece)?.open;
      const answer = app.live?.request({ do: "door", piece, open }) ?? app.game.do({ op: "door", piece, open });
      if (heeded(answer, "Cannot open it")) write("result", open ? "Open." : "Closed.");
    },
  };
}
