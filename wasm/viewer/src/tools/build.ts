import type { Id, Tile } from "wallwalk";

import type { Pick } from "../scene/view";
import { button, counted, offer, percent, say, select, write } from "../ui/dom";
import { type Bench, heeded, reason, type Tool } from "./tool";

const SHIPPED = ["house", "tower"];
/** No kind's name can hold this. */
const BLUEPRINT = "\n";

/** What one click built. In a live game that is a request, until the server names its piece. */
interface Built {
  pieces: Id[];
  request?: number;
}

/** Builds pieces where core's ghost snaps, and whole blueprints. */
export class Build implements Tool {
  readonly label = "Build";
  readonly icon = "M3 5h18v14H3zM3 9.7h18M3 14.3h18M9 5v4.7M15 9.7v4.6M9 14.3V19";
  readonly options = ["building"];
  #turns = 0;
  #built: Built[] = [];

  constructor(readonly bench: Bench) {
    button("turn").addEventListener("click", () => (this.#turns = (this.#turns + 1) % 4));
    button("undo").addEventListener("click", () => this.#undo());
    bench.app.addEventListener("shown", () => {
      this.#built = [];
      this.offer();
    });
  }

  hint(): string {
    const reach = this.bench.app.live ? " You build within your reach: use Walk to get closer." : "";
    return `Click to build. The ghost snaps to what you point at, and is blue only where the rules agree.${reach}`;
  }

  /** Lists the world's kinds and materials, and the blueprints. It then chooses `blueprint`, if one is named. */
  offer(blueprint?: string): void {
    const { world, blueprints, live, game } = this.bench.app;
    const { kinds, materials } = world.catalogue();
    const named = ({ name }: { name: string }) => [name, name] as const;
    const plans = live ? [] : [...(game.catalogue ? [] : SHIPPED), ...blueprints.keys()];
    offer(select("kind"), [
      ...kinds.map(named),
      ...plans.map((name) => [BLUEPRINT + name, `Blueprint: ${name}`] as const),
    ]);
    offer(select("material"), [["", "as the kind says"], ...materials.map(named)]);
    if (blueprint !== undefined && !live) select("kind").value = BLUEPRINT + blueprint;
  }

  hover(pick: Pick): string | undefined {
    const { app, hovering } = this.bench;
    if (this.#blueprint !== undefined) {
      hovering.pin([...tileOf(pick), pick.point[2]], "sky");
      return `Build ${this.#blueprint} from this corner`;
    }
    const { piece, ghost } = this.#aim(pick);
    if (ghost.at) hovering.ghost(app.world, { ...piece, at: ghost.at }, ghost.ok ? "sky" : "red");
    if (ghost.ok) return `✓ Stability ${percent(ghost.stability)}`;
    return ghost.why && `✕ Refused: ${reason(ghost.why)}`;
  }

  click(pick: Pick): void {
    const { game, live, blueprints } = this.bench.app;
    const name = this.#blueprint;
    if (name !== undefined) {
      const text = blueprints.get(name);
      const answer = game.do({
        op: "blueprint",
        ...(text ? { text } : { name }),
        at: tileOf(pick),
        turns: this.#turns,
      });
      if (answer.ok) this.#keep({ pieces: answer.ids }, `Built ${name}: ${counted(answer.pieces, "piece")}.`);
      heeded(answer, `Cannot build ${name}`);
      return;
    }
    const { piece, ghost } = this.#aim(pick);
    if (!ghost.at) return;
    const { at } = ghost;
    const answer = live ? live.request({ do: "place", ...piece, at }) : game.do({ op: "place", ...piece, at });
    if (answer.ok) {
      const built = "request" in answer ? { pieces: [], request: answer.request } : { pieces: [answer.id] };
      this.#keep(built, `Built ${piece.kind} at ${at.join(", ")}, stability ${percent(answer.stability ?? 0)}.`);
    }
    heeded(answer, `Cannot build ${piece.kind}`);
  }

  get #blueprint(): string | undefined {
    const { value } = select("kind");
    return value.startsWith(BLUEPRINT) ? value.slice(BLUEPRINT.length) : undefined;
  }

  #aim({ from, toward }: Pick) {
    const { world, live } = this.bench.app;
    const piece = { kind: select("kind").value, turns: this.#turns, material: select("material").value || undefined };
    return { piece, ghost: world.ghost({ ...piece, from, toward, by: live?.player }) };
  }

  #keep(built: Built, message: string): void {
    this.#built.push(built);
    write("result", message);
  }

  /** Takes away the last thing built that still stands. */
  #undo(): void {
    const { app } = this.bench;
    for (let last; (last = this.#built.pop());) {
      const confirmed = last.request === undefined ? undefined : app.live?.built(last.request);
      const ids = confirmed === undefined ? last.pieces : [confirmed];
      const standing = ids.filter((piece) => app.world.piece({ piece }).standing);
      const [piece] = standing;
      if (piece === undefined) continue;
      if (!app.live) app.game.do({ op: "batch", do: standing.map((id) => ({ op: "remove" as const, piece: id })) });
      if (app.live && !heeded(app.live.request({ do: "remove", piece }), "Cannot undo")) this.#built.push(last);
      else write("result", `Took away ${counted(standing.length, "piece")}.`);
      app.settle();
      return;
    }
    say("There is nothing to undo.");
  }
}

function tileOf({ outside: [x, y] }: Pick): Tile {
  return [Math.floor(x), Math.floor(y)];
}
