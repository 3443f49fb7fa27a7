import type { Op } from "wallwalk";

/** The worlds that the viewer makes itself. */
export const SCENES = {
  siege: { op: "siege", fire: true },
  city: { op: "siege", pieces: 20_000, mobs: 300, fire: true },
  hills: { op: "demo_ground" },
  flat: { op: "flat", height: 1 },
} satisfies Record<string, Op>;

export type MadeScene = keyof typeof SCENES;
export type LocalScene = MadeScene | "files";
export type Scene = LocalScene | "live";

export const isMade = (name: string): name is MadeScene => Object.hasOwn(SCENES, name);
export const isScene = (name: string): name is Scene => isMade(name) || name === "files" || name === "live";
