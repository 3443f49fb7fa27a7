import * as THREE from "three";
import type { Id } from "wallwalk";

import type { App } from "../app";
import { INK } from "../scene/geometry";
import type { Pick } from "../scene/picking";
import { box, make } from "../ui/dom";
import { counted, percent } from "../words";
import type { Spot } from "./pointer";

const POINTED = new THREE.Color(INK.white);
const HELD = new THREE.Color(INK.red);

/** Describes what is under the pointer, and lights up what would fall with it. A tool's own lines, `said`, go in its place. */
export function showCard(app: App, pick: Pick | undefined, at: Spot, said: string[]): void {
  const id = said.length === 0 ? (pick?.piece ?? undefined) : undefined;
  const piece = id === undefined ? undefined : app.world.piece({ piece: id });
  const lit = new Map<Id, THREE.Color>();
  const lines: Node[] = said.map((line, index) => make(index === 0 ? "b" : "p", line));
  if (piece?.standing) {
    const falls = app.world.wouldFall({ piece: piece.id });
    const held = falls.ok ? falls.pieces : [];
    for (const other of held) {
      const record = typeof other === "string" ? app.world.piece({ piece: other }) : { id: other };
      if ("id" in record) lit.set(record.id, HELD);
    }
    lit.set(piece.id, POINTED);
    const traits = [
      piece.stability === 0 ? "doomed" : `stability ${percent(piece.stability)}`,
      piece.ticks_left !== undefined && `unfinished for ${counted(piece.ticks_left, "more tick")}`,
      piece.grounded && "grounded",
      piece.burning && "burning",
      piece.protected && "protected",
      piece.open !== undefined && `${piece.open ? "open" : "closed"}${piece.access === "owner" ? ", owner only" : ""}`,
    ];
    lines.push(
      make("b", `${piece.kind}, ${piece.material}`),
      make("p", `HP ${piece.hp} of ${piece.full_hp}, ${traits.filter(Boolean).join(", ")}`),
      make("p", held.length > 0 ? `${counted(held.length, "piece")} would fall with it` : "Nothing would fall with it"),
    );
    if (piece.weight !== undefined) {
      const spare = piece.spare_load === undefined ? "any load" : `${piece.spare_load.toLocaleString("en")} kg more`;
      lines.push(make("p", `Weighs ${piece.weight.toLocaleString("en")} kg, and takes ${spare}`));
    }
  }
  app.view.pieces.highlight(lit);
  const card = box("card");
  card.replaceChildren(...lines);
  card.hidden = lines.length === 0;
  const x = Math.max(0, Math.min(at.x + 18, innerWidth - card.offsetWidth - 6));
  card.style.translate = `${x}px ${Math.min(at.y + 18, innerHeight - card.offsetHeight - 6)}px`;
}
