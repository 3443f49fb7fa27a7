import { DIRECTIONS, type Place, type Point } from "wallwalk";

import type { LayerPanel } from "../layers/panel";
import type { Pick } from "../scene/view";
import { input, say, select, write } from "../ui/dom";
import { showPath, showRay } from "./answers";
import { type Bench, placeAt, reason, type Tool } from "./tool";

/** Metres of walking that one HP is worth to a mover that may break through. */
const BREAK_PRICE = 0.05;
/** A ray's end that is on a floor is raised to this height, as if to someone's chest. */
const CHEST = 1.2;
const NOWHERE = "That body has nowhere to stand there (no_surface).";

export function inspect({ app }: Bench, layers: LayerPanel): Tool {
  return {
    label: "Inspect",
    icon: "M5 3l14 8-6 2-2 6z",
    hint: () => "Point at a piece to see its HP and what it holds up. Drag to orbit, and scroll to zoom.",
    click(pick) {
      if (layers.layer.uses?.includes("spot")) {
        layers.moveSpot(pick.outside);
        return;
      }
      const [from, body] = [placeAt(app, pick), select("body").value];
      if (!from) {
        write("result", NOWHERE);
        return;
      }
      // Each step from here, grouped by its answer.
      const answers = new Map<string, string[]>();
      for (const dir of DIRECTIONS.slice(0, 8)) {
        const step = app.world.step({ from, dir, body });
        const verdict = step.ok ? "allowed" : reason(step.why);
        answers.set(verdict, [...(answers.get(verdict) ?? []), dir]);
      }
      const steps = Array.from(answers, ([verdict, dirs]) => `${dirs.join(", ")}: ${verdict}.`);
      write("result", `Steps from ${from[0]}, ${from[1]} at ${from[2].toFixed(2)} m. ${steps.join(" ")}`);
    },
  };
}

export function path({ app, lasting, hovering }: Bench): Tool {
  let from: Place | undefined;
  return {
    label: "Path",
    icon: "M5 19h10a3.5 3.5 0 0 0 0-7H9a3.5 3.5 0 0 1 0-7h10M3 17l2 2-2 2M19 3v4",
    hint: () => (from ? "Now click where it should go." : "Click a start, then a goal, to see the cheapest way."),
    options: ["walking", "breaking"],
    cancel: () => (from = undefined),
    hover(pick) {
      const place = placeAt(app, pick);
      if (place) hovering.pin(place, "white");
      return undefined;
    },
    click(pick) {
      const to = placeAt(app, pick);
      if (!to) {
        say(NOWHERE);
        return;
      }
      if (from) {
        const price = input("break").checked ? BREAK_PRICE : undefined;
        const query = { from, to, body: select("body").value, break: price, partial: true, budget: 2_000_000 };
        write("result", showPath(app, lasting, query, app.game.do({ op: "path", ...query })));
      } else {
        lasting.clear().pin(to, "white");
      }
      from = from ? undefined : to;
    },
  };
}

export function ray({ app, lasting }: Bench): Tool {
  let from: Point | undefined;
  const endOf = ({ outside: [x, y, z], face }: Pick): Point => [x, y, face === "top" ? z + CHEST : z];
  return {
    label: "Ray",
    icon: "M2 12s4-6 10-6 10 6 10 6-4 6-10 6S2 12 2 12zM12 9a3 3 0 1 0 0 6 3 3 0 0 0 0-6z",
    hint: () => (from ? "Now click the target." : "Click two spots to see whether one can be seen from the other."),
    cancel: () => (from = undefined),
    click(pick) {
      const to = endOf(pick);
      if (from) write("result", showRay(app, lasting, { from, to }, app.game.do({ op: "raycast", from, to })));
      else lasting.clear().ball(to, "white");
      from = from ? undefined : to;
    },
  };
}

export function walk({ app, lasting }: Bench): Tool {
  return {
    label: "Walk",
    icon: "M13 3v1M12 8l-1 6 4 3v4M11 14l-3 7M7 12l1-3 4-1 3 4h3",
    hint: () => "Click where to go. Your steps are shown at once, and the server checks each.",
    only: "live",
    click(pick) {
      const [{ live }, to] = [app, placeAt(app, pick, "default")];
      if (!live?.at || !to) {
        say(NOWHERE);
        return;
      }
      const query = { from: live.at, to, mover: { id: live.player }, partial: true, budget: 200_000 };
      const answer = app.world.path(query);
      write("result", showPath(app, lasting, query, answer));
      if ("steps" in answer) live.walk(answer.steps);
    },
  };
}
