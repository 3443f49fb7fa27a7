import type { Answer, Entry, Op, Path, PathQuery, PieceRef, Point } from "wallwalk";

import type { App } from "../app";
import type { Outcome } from "../game/script";
import type { Marks } from "../scene/marks";
import { counted } from "../words";
import { reason } from "./tool";

/** Draws a path and the pieces that it breaks, and says what came of it. */
export function showPath(app: App, marks: Marks, query: PathQuery, path: Path): string {
  marks.clear().pin(query.from, "white");
  if ("to" in query) marks.pin(query.to, path.found ? "yellow" : "red");
  if ("why" in path) return `No path: ${reason(path.why)}.`;
  if (!("steps" in path)) return "No path: the goal cannot be reached.";
  marks.path(app.world, path.steps, { body: query.body }, path.found ? "yellow" : "orange");
  const broken = path.breaks.map((piece) => mark(app, marks, piece));
  if (path.found) {
    const breaking = broken.length > 0 ? `, breaking ${broken.join(", ")}` : "";
    return `Found: ${counted(path.steps.length - 1, "step")}, cost ${path.cost.toFixed(1)}${breaking}.`;
  }
  const why = path.outcome === "partial" ? "the way is blocked" : "the search ran out of budget";
  const attack = path.attack === undefined ? "" : ` Attack the ${mark(app, marks, path.attack)} to go on.`;
  return `No path: ${why}. This is as near as it gets.${attack}`;
}

/** Draws a ray as far as it gets, and says what stopped it. */
export function showRay(
  app: App,
  marks: Marks,
  { from, to }: { from: Point; to: Point },
  hit: Answer<"raycast">,
): string {
  marks.clear().ball(from, "white");
  marks.ball(to, "white");
  marks.line(from, hit.hit ? hit.point : to, "yellow");
  if (!hit.hit) return hit.why ? `Unknown: ${reason(hit.why)}.` : "Clear: nothing is in the way.";
  marks.line(hit.point, to, "dark", 0.5);
  marks.ball(hit.point, "red");
  const what = hit.piece === null ? "terrain" : `a ${mark(app, marks, hit.piece)}`;
  return `Stopped by ${what} after ${hit.distance.toFixed(2)} m${hit.face ? `, on its ${hit.face} face` : ""}.`;
}

/** Draws what a scenario's entry asked, where that can be drawn. */
export function showEntry(app: App, marks: Marks, op: Op, answer: object): void {
  marks.clear();
  if ("error" in answer) return;
  if (op.op === "path") {
    showPath(app, marks, op, answer as Path);
  } else if (op.op === "sight" || op.op === "raycast") {
    showRay(app, marks, op, app.world.apply({ ...op, op: "raycast" }));
  } else if (op.op === "step") {
    const step = answer as Answer<"step">;
    marks.pin(op.from, step.ok ? "white" : "red");
    if (step.ok) marks.path(app.world, [op.from, step.to], { body: op.body }, "yellow");
  } else if (op.op === "place" || op.op === "check") {
    const turns = op.turns ?? 0;
    if (op.yaw === undefined)
      marks.ghosts(app.world, [{ ...op, turns }], (answer as Answer<"place">).ok ? "sky" : "red");
  } else if (op.op === "surfaces") {
    for (const height of (answer as Answer<"surfaces">).heights) marks.pin([...op.at, height], "yellow");
  } else if ("piece" in op) {
    mark(app, marks, op.piece, "sky");
  }
}

/** The points that an entry is about: those that it names, its piece's or entity's, and those of its answer. */
export function spotsOf({ world }: App, entries: Entry[], { index, answer }: Outcome): Point[] {
  const op: Record<string, unknown> = { ...entries[index]?.op };
  // These name a chunk's address or a whole landscape.
  if (/^(load_chunk|patch|flat|siege|demo_ground)$/.test(String(op.op))) return [];
  const named = (op.piece ?? undefined) as PieceRef | undefined;
  const subjects: unknown[] = [
    op,
    answer,
    named !== undefined && world.piece({ piece: named }),
    named !== undefined && entries.slice(0, index).findLast(({ op }) => "as" in op && op.as === named)?.op,
    typeof op.id === "number" && op.id >= 0 && world.entity({ id: op.id }),
  ];
  const values = subjects.flatMap((subject) => ["at", "from", "to"].map((key) => (Object(subject) as typeof op)[key]));
  return values.flatMap((value): Point[] => {
    const isSpot = Array.isArray(value) && value.every((number) => typeof number === "number");
    const [x, y, z] = isSpot ? value : [];
    if (x === undefined || y === undefined || "error" in answer) return [];
    return [[x, y, z ?? world.surfaces({ at: [Math.floor(x), Math.floor(y)] }).heights[0] ?? 0]];
  });
}

/** Marks a piece, and gives its material and kind. */
function mark(app: App, marks: Marks, reference: PieceRef, ink: "red" | "sky" = "red"): string {
  const piece = app.world.piece({ piece: reference });
  if (!piece.standing) return "piece";
  marks.ghosts(app.world, [piece], ink);
  return `${piece.material} ${piece.kind}`;
}
