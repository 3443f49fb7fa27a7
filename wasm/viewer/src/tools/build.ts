import type { Ghost, GhostLayout, Request, Verdict, Voxel } from "wallwalk";

import { borrow, type Game } from "../game/game";
import { building } from "../game/reversal";
import type { Pick } from "../scene/picking";
import { box, button, input, offer, say, select, write } from "../ui/dom";
import { counted, percent } from "../words";
import { askFor, type Bench, heeded, reason, type Tool } from "./tool";

const SHIPPED = ["house", "tower", "castle"];
/** No kind's name can hold this. */
const BLUEPRINT = "\n";
/** Core's limit, in voxels up or down. */
const MAX_LIFT = 64;

/** Builds what core's ghost shows: a piece, a row or a blueprint. */
export class Build implements Tool {
  readonly label = "Build";
  readonly icon = "M3 5h18v14H3zM3 9.7h18M3 14.3h18M9 5v4.7M15 9.7v4.6M9 14.3V19";
  readonly options = ["building"];
  readonly previews = true;
  #turns = 0;
  #lift = 0;
  /** The first piece of a row, once that has been clicked. */
  #row: { row_from: Voxel; turns: number } | undefined;
  #hasBuilt = false;

  constructor(readonly bench: Bench) {
    button("turn").onclick = () => (this.#turns = (this.#turns + 1) % 4);
    button("raise").onclick = () => this.#liftTo(this.#lift + 1);
    button("lower").onclick = () => this.#liftTo(this.#lift - 1);
    for (const id of ["kind", "row"]) box(id).addEventListener("change", () => this.cancel());
    bench.app.addEventListener("shown", () => this.#liftTo(0));
  }

  hint(): string {
    if (this.#row) return "Now click where the row should end.";
    const reach = this.bench.app.live ? " You build within your reach: use Walk to get closer." : "";
    return `${this.#isRow ? "Click where the row should start" : "Click to build"}. The ghost is blue where the rules agree.${reach}`;
  }

  /** Lists the world's kinds and materials, and the blueprints. It then chooses `blueprint`, if one is named. */
  offer(blueprint?: string): void {
    const { world, blueprints, live, game } = this.bench.app;
    const { kinds, materials } = world.catalogue();
    const named = ({ name }: { name: string }) => [name, name] as const;
    const plans = live ? world.offers() : [...(game.catalogue ? [] : SHIPPED), ...blueprints.keys()];
    offer(select("kind"), [
      ...kinds.map(named),
      ...plans.map((name) => [BLUEPRINT + name, `Blueprint: ${name}`] as const),
    ]);
    offer(select("material"), [["", "default"], ...materials.map(named)]);
    if (blueprint !== undefined && !live) select("kind").value = BLUEPRINT + blueprint;
  }

  update(): void {
    const { live, world } = this.bench.app;
    // A server's offers come some time after joining.
    if (
      live &&
      world.offers().some((name) => ![...select("kind").options].some(({ value }) => value === BLUEPRINT + name))
    )
      this.offer();
    const isBlueprint = this.#blueprint !== undefined;
    for (const control of [select("material"), input("snap"), input("row")]) control.disabled = isBlueprint;
    input("mirror").disabled = !isBlueprint;
  }

  cancel(): void {
    this.#row = undefined;
  }

  hover(pick: Pick, isSpent: boolean): string | undefined {
    const { app, hovering } = this.bench;
    const ghost = this.#aim(pick);
    if (isSpent && this.#hasBuilt && !ghost.ok) return undefined;
    const [offline, { layout }] = [app.live?.offline, ghost];
    if (layout) hovering.ghosts(app.world, piecesOf(layout), ghost.ok && !offline ? "sky" : "red");
    if (offline) return `✕ ${offline}`;
    if (!ghost.ok) return ghost.why && `✕ Refused: ${reason(ghost.why)}`;
    const count = layout && layout.pieces.length > 1 ? `, ${counted(layout.pieces.length, "piece")}` : "";
    const way = layout?.doorstep ? ", with a doorstep" : layout?.cut_off ? ", but no steps lead onto it" : "";
    return `✓ Stability ${percent(ghost.stability)}${count}${way}`;
  }

  click(pick: Pick): void {
    const { app } = this.bench;
    const ghost = this.#aim(pick);
    const { at, layout } = ghost;
    this.#hasBuilt = false;
    if (at && layout && this.#isRow && !this.#row) {
      this.#row = { row_from: [at[0], at[1], at[2] - this.#lift], turns: layout.turns };
      return;
    }
    const count = layout?.pieces.length ?? 1;
    const name = this.#blueprint ?? (count > 1 ? `a row of ${count}` : select("kind").value);
    if (app.live?.offline) {
      say(`Cannot build ${name}. ${app.live.offline}.`);
    } else if (heeded(ghost, `Cannot build ${name}`) && ghost.ok && layout) {
      const built = `${this.#takesTime(layout) ? "Began" : "Built"} ${name}${count > 1 ? `: ${counted(count, "piece")}` : ` at ${ghost.at.join(", ")}`}`;
      const said = `${built}, stability ${percent(ghost.stability)}${layout.doorstep ? ", and a doorstep" : ""}.`;
      this.#hasBuilt = this.#build(`the ${name.replace(/^a /, "")}`, ghost.at, layout, said);
      this.cancel();
    }
  }

  get #blueprint(): string | undefined {
    const { value } = select("kind");
    return value.startsWith(BLUEPRINT) ? value.slice(BLUEPRINT.length) : undefined;
  }

  get #isRow(): boolean {
    return input("row").checked && this.#blueprint === undefined;
  }

  /** The JSON of the chosen blueprint, if it is one of the user's. */
  get #text(): string | undefined {
    const { live, blueprints } = this.bench.app;
    return live ? undefined : blueprints.get(this.#blueprint ?? "");
  }

  /** Whether some of a layout's pieces rise as sites. A blueprint that the game itself places is finished at once. */
  #takesTime({ pieces }: GhostLayout): boolean {
    const { world, live } = this.bench.app;
    const slow = world.catalogue().materials.filter(({ build_ticks }) => build_ticks > 0);
    const isSlow = slow.some(({ name }) => pieces.some(({ material }) => material === name));
    return isSlow && (live !== undefined || this.#blueprint === undefined);
  }

  #liftTo(lift: number): void {
    this.#lift = Math.max(-MAX_LIFT, Math.min(lift, MAX_LIFT));
    write("lift", `${this.#lift > 0 ? "+" : ""}${this.#lift} m`);
  }

  #aim({ from, toward }: Pick): Ghost {
    const { world, live } = this.bench.app;
    const [name, text] = [this.#blueprint, this.#text];
    const aim = { from, toward, turns: this.#turns, lift: this.#lift, by: live?.player };
    if (name === undefined) {
      const piece = { kind: select("kind").value, material: select("material").value || undefined };
      return world.ghost({ ...piece, ...aim, ...this.#row, snap: input("snap").checked, doorstep: true });
    }
    const mirrored = input("mirror").checked;
    if (text === undefined) return world.blueprintGhost({ ...aim, mirrored, name });
    return borrow(world.clone(), (trial) => {
      trial.offer({ text });
      return trial.blueprintGhost({ ...aim, mirrored, name: (JSON.parse(text) as { name: string }).name });
    });
  }

  #build(what: string, at: Voxel, layout: GhostLayout, said: string): boolean {
    const { app } = this.bench;
    const { live } = app;
    if (!live) {
      const isBuilt = heeded(
        app.change(what, (game) => this.#place(game, at, layout)),
        `Cannot build ${what}`,
      );
      if (isBuilt) write("result", said);
      return isBuilt;
    }
    const request = this.#request(at, layout);
    const doorstep = layout.doorstep ? [{ do: "place" as const, ...layout.doorstep }] : [];
    const deed = request && askFor(live, what, request, () => said);
    if (!deed) return false;
    for (const step of doorstep) heeded(live.request(step, { what: "the doorstep" }), "Cannot build the doorstep");
    app.history.add(building(live, deed, piecesOf(layout), [request, ...doorstep]));
    return true;
  }

  #place(game: Game, at: Voxel, layout: GhostLayout): Verdict {
    const [name, text, { turns, on_ground }] = [this.#blueprint, this.#text, layout];
    if (name !== undefined) {
      return game.do({
        op: "blueprint",
        ...(text ? { text } : { name }),
        at: on_ground ? [at[0], at[1]] : at,
        turns,
        mirrored: input("mirror").checked,
      });
    }
    return piecesOf(layout).map((piece) => game.do({ op: "place", ...piece }))[0] ?? { ok: true };
  }

  #request(at: Voxel, { pieces: [first, ...more], turns, apart, on_ground }: GhostLayout): Request | undefined {
    const name = this.#blueprint;
    if (name !== undefined) return { do: "blueprint", name, at, turns, on_ground, mirrored: input("mirror").checked };
    return (
      first && (more.length > 0 ? { do: "row", ...first, count: more.length + 1, apart } : { do: "place", ...first })
    );
  }
}

function piecesOf({ pieces, doorstep }: GhostLayout) {
  return doorstep ? [...pieces, doorstep] : pieces;
}
