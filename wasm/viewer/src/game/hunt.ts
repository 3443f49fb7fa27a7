// The user's own character in a local game, and the mobs that hunt it.
import type { Doings, Place, Verdict, World } from "wallwalk";

import type { Game } from "./game";

/** Far above the ids of the siege and of scenarios. The hunters' follow it. */
export const HERO = 2 ** 45;
export const MAX_HUNTERS = 20;
const PACK = 5;
/** How far off a pack appears, in tiles: at the first of these where there is ground. */
const DISTANCES = [20, 10, 4];
/** Metres of walking that one HP is worth to a mover that may break through. */
export const BREAK_PRICE = 0.05;

const HUNTERS = Array.from({ length: MAX_HUNTERS }, (_, index) => HERO + 1 + index);

export function enter(game: Game, at: Place): Verdict {
  const body = game.do({ op: "body", free: true, solid: true });
  return body.ok ? game.do({ op: "spawn", id: HERO, at, body: body.body }) : body;
}

/** Takes the character and its hunters out of the world. */
export function leave(game: Game): Verdict {
  for (const { id } of hunters(game.world)) game.do({ op: "despawn", id });
  return game.do({ op: "despawn", id: HERO });
}

export function hunters(world: World): Doings[] {
  return HUNTERS.map((id) => world.entity({ id })).filter((hunter) => hunter.ok);
}

/** Lets a pack loose in a ring round the character. They are a little slower than it, and open no doors. */
export function sendHunters(game: Game, [x, y, height]: Place): Verdict {
  const solid = game.do({ op: "body", solid: true });
  if (!solid.ok) return solid;
  const { body } = solid;
  const free = HUNTERS.filter((id) => !game.world.entity({ id }).ok).slice(0, PACK);
  const sent = free.filter((id) => {
    const bearing = 2.4 * (id - HERO);
    const isOut = DISTANCES.some((far) => {
      const spot: Place = [x + Math.round(far * Math.cos(bearing)), y + Math.round(far * Math.sin(bearing)), height];
      const { to: at } = game.world.nearest({ at: spot, radius: 3, body });
      return at && game.do({ op: "spawn", id, at, body, opens_doors: false }).ok;
    });
    return isOut && game.do({ op: "order", id, follow: HERO, break: BREAK_PRICE, step_ticks: 6 }).ok;
  });
  return sent.length > 0 ? { ok: true } : { ok: false, why: "no_surface" };
}
