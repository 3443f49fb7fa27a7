import * as THREE from "three";
import { CHUNK_SIZE, explain, type Point, stabilityColour, strainColour, type Tile, type Voxel } from "wallwalk";

import type { App } from "../app";
import { HERO } from "../game/hunt";
import { colourOf, INK } from "../scene/geometry";
import { ROLES } from "../scene/mobs";
import type { Tint } from "../scene/pieces";
import { counted, percent } from "../words";
import type { Overlay } from "./overlay";

/** What a layer is drawn for. */
export interface Subject {
  app: App;
  /** The columns round the middle of the picture. */
  from: Tile;
  to: Tile;
  body: string;
  /** The spot that was last clicked: an eye, or a spring. */
  spot: Point;
  level: number;
}

/** A colour and its meaning, or a ramp between two. */
export type Key = [colour: string, meaning: string] | [ramp: string[], low: string, high: string];

export interface Layer {
  label: string;
  about: string;
  legend(app: App): Key[];
  tint?: Tint;
  /** Whether pieces are drawn see-through. */
  glassy?: boolean;
  /** What it takes from the user. */
  uses?: ("body" | "spot" | "level" | "load")[];
  /** Draws it, and may give a sentence on what it found. */
  draw?(overlay: Overlay, subject: Subject): string | undefined;
}

const EYE_HEIGHT = 1.75;
const ALL_HEIGHTS = 32_000;
/** The most block ids in the legend. */
const MAX_KEYS = 10;
const PALE = new THREE.Color(0xb4b8bf);
const pale = () => PALE;
const stability = (value: number) => colourOf(stabilityColour(value));
const strain = (value: number) => colourOf(strainColour(value));
/** From nearly gone to whole. It lightens steadily, so it reads without hue. */
const HEALTH = [0x5a0f4d, 0xc23b3b, 0xf29a2e, 0xf6df8c, 0xe4ecf2].map((colour) => new THREE.Color(colour));

function health(fraction: number): THREE.Color {
  const along = fraction * (HEALTH.length - 1);
  const [low = PALE, high = low] = HEALTH.slice(Math.floor(along));
  return low.clone().lerp(high, along % 1);
}

const ramp = (colour: (value: number) => THREE.Color) => [0.01, 0.25, 0.5, 0.75, 1].map((at) => colour(at).getStyle());

export const LAYERS: Layer[] = [
  {
    label: "World",
    about: "Every step, blow and fall here is decided by the library, as it would be on your server.",
    legend: ({ game, live, view, world }) => {
      const { you, other, ...siege } = ROLES;
      const roles = [
        ...(game.besieged ? Object.values(siege) : []),
        ...(live || world.entity({ id: HERO }).ok ? [you, other] : []),
      ];
      const blocks = [...view.terrain.blocks.colours].slice(0, MAX_KEYS);
      return [
        ...roles.map(({ colour, label }): Key => [colour, label]),
        ...blocks.map(([id, colour]): Key => [colour.getStyle(), `Block id ${id}`]),
      ];
    },
  },
  {
    label: "Walking",
    about: "Where the chosen body can stand, and which borders are closed to it. Cut the height to look indoors.",
    legend: () => [
      [INK.green, "On terrain"],
      [INK.sky, "On a piece"],
      [INK.red, "Closed border (exit mask)"],
    ],
    tint: pale,
    uses: ["body"],
    draw(overlay, { app, from, to, body }) {
      const meshes = app.world.draw.surfaces({ from: [...from, -ALL_HEIGHTS], to: [...to, ALL_HEIGHTS], body });
      overlay.mesh(meshes.natural, from, INK.green, 0.6, true);
      overlay.mesh(meshes.built, from, INK.sky, 0.95, false);
      overlay.mesh(meshes.exits, from, INK.red, 0.95, false);
      return undefined;
    },
  },
  {
    label: "Stability",
    about: "Support fades with each piece from the ground. Below its material's minimum, a piece is doomed and falls.",
    legend: () => [
      [ramp(stability), "Weak", "Grounded"],
      [stability(0).getStyle(), "Doomed"],
    ],
    tint: (piece) => stability(piece.stability),
  },
  {
    label: "Strain",
    about:
      "How near each piece is to giving way under the weight of its building. At 50% it would if all weighed twice as much.",
    legend: () => [
      [ramp((along) => strain(along - 0.01)), "None", "At its limit"],
      [strain(1).getStyle(), "Overloaded"],
    ],
    tint: pale,
    uses: ["load"],
    draw(_, { app: { world, view, live } }) {
      const found = world.settings().load ? world.strains() : undefined;
      const strains = new Map(found?.ok ? found.ids.map((id, index) => [id, found.strains[index] ?? 0]) : []);
      view.pieces.style(({ id }) => (strains.has(id) ? strain(strains.get(id) ?? 0) : PALE), false);
      if (!found) return live ? "This server was started without --load." : "Nothing has weight yet.";
      if (!found.ok) return `No strains: ${explain(found.why)}.`;
      return `The greatest strain is ${percent(found.strains.reduce((most, one) => Math.max(most, one), 0))}.`;
    },
  },
  {
    label: "HP",
    about: "What each piece has left. Mobs weigh it against walking round when they plan a breach.",
    legend: () => [[ramp(health), "Nearly gone", "Whole"]],
    tint: (piece) => health(piece.hp / piece.full_hp),
  },
  {
    label: "Shelter",
    about: "The places to stand that have a roof or rock overhead, where rain cannot reach.",
    legend: () => [
      [INK.orange, "Sheltered"],
      [INK.blue, "Under open sky"],
    ],
    tint: pale,
    glassy: true,
    uses: ["body"],
    draw(overlay, subject) {
      const points = pointsOver(subject, 0.1);
      const { results } = subject.app.world.shelterMany({ points: points.flat() });
      const dry = points.filter((_, index) => results[index] === 1);
      const open = points.filter((_, index) => results[index] === 0);
      overlay.squares(dry, -0.1, INK.orange, 0.95);
      // A roof's own top is under open sky, and would hide the room beneath it.
      const roofed = new Set(dry.map(([x, y]) => `${x},${y}`));
      overlay.squares(
        open.filter(([x, y]) => !roofed.has(`${x},${y}`)),
        -0.1,
        INK.blue,
        0.6,
      );
      return `${counted(dry.length, "place")} sheltered.`;
    },
  },
  {
    label: "Flood",
    about:
      "Where water would reach from a spring. Walls and closed doors hold it. With Inspect, click to move the spring.",
    legend: () => [
      [INK.blue, "Water"],
      [INK.yellow, "The spring"],
    ],
    tint: pale,
    uses: ["spot", "level"],
    draw(overlay, { app, spot, level }) {
      const from: Voxel = [Math.floor(spot[0]), Math.floor(spot[1]), Math.floor(spot[2])];
      const query = { from, level, budget: 1_000_000 };
      const { cutsTerrain, cutHeight = level } = app.view.stage;
      const {
        voxels,
        why,
        budget_hit,
        runs = [],
      } = app.world.flood({ ...query, list: cutsTerrain && cutHeight < level });
      overlay.marks.pin([from[0], from[1], Math.max(level, spot[2])], "yellow");
      if (why) return `No flood: ${explain(why)}.`;
      overlay.mesh(app.world.draw.flood(query), [from[0], from[1]], INK.blue, 0.72, true);
      // Where its top is cut away with the terrain, the water shows at the cut.
      const section = runs.filter(([, , bottom, top]) => bottom < cutHeight && cutHeight < top);
      overlay.squares(
        section.map(([x, y]) => [x + 0.5, y + 0.5, cutHeight]),
        -0.08,
        INK.blue,
        0.72,
      );
      return `${counted(voxels, "voxel")} wet${budget_hit ? ", and more past the budget" : ""}.`;
    },
  },
  {
    label: "Sight",
    about: "Where someone standing would be seen from the eye. With Inspect, click to move the eye.",
    legend: () => [
      [INK.yellow, "Seen"],
      [INK.dark, "Hidden"],
      [INK.red, "The eye"],
    ],
    tint: pale,
    uses: ["body", "spot"],
    draw(overlay, subject) {
      const { spot } = subject;
      const eye: Point = [spot[0], spot[1], spot[2] + EYE_HEIGHT];
      const points = pointsOver(subject, 0.9);
      const { results } = subject.app.world.sightMany({ rays: points.flatMap((point) => [...eye, ...point]) });
      const seen = points.filter((_, index) => results[index] === 1);
      overlay.squares(seen, -0.9, INK.yellow, 0.8);
      overlay.squares(
        points.filter((_, index) => results[index] !== 1),
        -0.9,
        INK.dark,
        0.6,
      );
      overlay.marks.line(spot, eye, "red");
      overlay.marks.ball(eye, "red");
      return `${percent(seen.length / Math.max(1, points.length))} of ${counted(points.length, "place")} seen.`;
    },
  },
];

/** The columns that a layer covers, round a point. They move in whole chunks. */
export function areaRound([x, y]: Point): { from: Tile; to: Tile } {
  const [east = 0, north = 0] = [x, y].map((metres) => Math.round(metres / CHUNK_SIZE) * CHUNK_SIZE);
  const reach = 3 * CHUNK_SIZE;
  return { from: [east - reach, north - reach], to: [east + reach - 1, north + reach - 1] };
}

/** A point `above` the middle of each surface. */
function pointsOver({ app, from, to, body }: Subject, above: number): Point[] {
  const rows = app.world.surfacesIn({ from, to, body });
  return Array.from({ length: rows.length / 4 }, (_, index) => {
    const [x = 0, y = 0, height = 0] = rows.subarray(4 * index);
    return [x + 0.5, y + 0.5, height + above];
  });
}
