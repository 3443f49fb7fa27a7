import { DIRECTIONS, type Point } from "wallwalk";

import { BREAK_PRICE } from "../game/hunt";
import type { LayerPanel } from "../layers/panel";
import type { Pick } from "../scene/picking";
import { input } from "../ui/dom";
import { showPath, showRay } from "./answers";
import { type Bench, chosenBody, placeAt, reason, type Tool, worded } from "./tool";

/** A ray's end that is on a floor is raised to this height, as if to someone's chest. */
const CHEST = 1.2;

export function inspect({ app, lasting, pose }: Bench, layers: LayerPanel): Tool {
  const stepsFrom = (pick: Pick) => {
    const { body, label } = chosenBody();
    const place = placeAt(app, pick, { body });
    lasting.clear();
    if (!place) return `${label} has nowhere to stand there (no_surface).`;
    lasting.pin(place.at, "white");
    // Each step from here, grouped by its answer.
    const answers = new Map<string, string[]>();
    for (const dir of DIRECTIONS.slice(0, 8)) {
      const step = app.world.step({ from: place.at, dir, body });
      const verdict = step.ok ? "allowed" : reason(step.why);
      answers.set(verdict, [...(answers.get(verdict) ?? []), dir]);
    }
    const steps = Array.from(answers, ([verdict, dirs]) => `${dirs.join(", ")}: ${verdict}.`);
    const moved = place.moved ? ", the nearest place where it can stand" : "";
    return `Steps of ${label} from ${worded(place.at)}${moved}. ${steps.join(" ")}`;
  };
  return {
    label: "Inspect",
    icon: "M5 3l14 8-6 2-2 6z",
    hint: () => "Point at a piece to see its HP and what it holds up. Drag to orbit, and scroll to zoom.",
    options: ["walking"],
    click(pick) {
      if (layers.layer.uses?.includes("spot")) layers.moveSpot(pick.outside);
      else pose(() => stepsFrom(pick));
    },
  };
}

export function path({ app, lasting, hovering, pose }: Bench): Tool {
  let first: Pick | undefined;
  const search = (start: Pick, goal: Pick, isNew: boolean) => {
    const { body, label } = chosenBody();
    const [from, to] = [placeAt(app, start, { body }), placeAt(app, goal, { body })];
    lasting.clear();
    if (!from || !to) return `No path: ${label} has nowhere to stand near the ${from ? "goal" : "start"} (no_surface).`;
    const price = input("break").checked ? BREAK_PRICE : undefined;
    const query = { from: from.at, to: to.at, body, break: price, partial: true, budget: 2_000_000 };
    const answer = isNew ? app.game.do({ op: "path", ...query }) : app.world.path(query);
    const moves = Object.entries({ start: from.moved, goal: to.moved }).flatMap(([end, moved]) =>
      moved ? `${label} cannot stand where you clicked, so the ${end} was moved to ${moved}.` : [],
    );
    return [showPath(app, lasting, query, answer), ...moves].join(" ");
  };
  const pin = (marks: Bench["lasting"], pick: Pick) => {
    const place = placeAt(app, pick, { body: chosenBody().body });
    if (place) marks.pin(place.at, "white");
    return undefined;
  };
  return {
    label: "Path",
    icon: "M5 19h10a3.5 3.5 0 0 0 0-7H9a3.5 3.5 0 0 1 0-7h10M3 17l2 2-2 2M19 3v4",
    hint: () => (first ? "Now click where it should go." : "Click a start, then a goal, to see the cheapest way."),
    options: ["walking", "breaking"],
    cancel: () => (first = undefined),
    hover: (pick) => pin(hovering, pick),
    click(pick) {
      const start = first;
      first = start ? undefined : pick;
      pose(start && ((isNew) => search(start, pick, isNew)));
      if (!start) pin(lasting, pick);
    },
  };
}

export function ray({ app, lasting, pose }: Bench): Tool {
  let first: Point | undefined;
  const endOf = ({ outside: [x, y, z], face }: Pick): Point => [x, y, face === "top" ? z + CHEST : z];
  const cast = (ends: { from: Point; to: Point }, isNew: boolean) =>
    showRay(app, lasting, ends, isNew ? app.game.do({ op: "raycast", ...ends }) : app.world.raycast(ends));
  return {
    label: "Ray",
    icon: "M2 12s4-6 10-6 10 6 10 6-4 6-10 6S2 12 2 12zM12 9a3 3 0 1 0 0 6 3 3 0 0 0 0-6z",
    hint: () => (first ? "Now click the target." : "Click two spots to see whether one can be seen from the other."),
    cancel: () => (first = undefined),
    click(pick) {
      const [from, to] = [first, endOf(pick)];
      first = from ? undefined : to;
      pose(from && ((isNew) => cast({ from, to }, isNew)));
      if (!from) lasting.ball(to, "white");
    },
  };
}
