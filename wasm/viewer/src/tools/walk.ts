import type { Doings } from "wallwalk";

import type { App } from "../app";
import { enter, hunters, leave, MAX_HUNTERS, sendHunters } from "../game/hunt";
import type { Stick } from "../game/pilot";
import type { Pick } from "../scene/picking";
import { box, button, say, write } from "../ui/dom";
import { counted } from "../words";
import { showPath } from "./answers";
import { type Bench, heeded, placeAt, type Tool } from "./tool";

/** By where each key is, so that other layouts have them under the same fingers. */
const KEYS = {
  left: ["KeyA", "ArrowLeft"],
  right: ["KeyD", "ArrowRight"],
  ahead: ["KeyW", "ArrowUp"],
  back: ["KeyS", "ArrowDown"],
  jump: ["Space"],
  up: ["KeyC"],
  down: ["KeyX"],
};
/** The camera comes this near to a new character, in metres. */
const CLOSE = 45;

/** Walks the user's own character, by clicks or by keys, and sends mobs after it. */
export class Walk implements Tool {
  readonly label = "Walk";
  readonly icon = "M13 3v1M12 8l-1 6 4 3v4M11 14l-3 7M7 12l1-3 4-1 3 4h3";
  readonly options = ["roaming"];
  readonly #app: App;
  readonly #held = new Set<string>();
  /** Keys that went down since the last tick. They may be up again. */
  readonly #tapped = new Set<string>();

  constructor(readonly bench: Bench) {
    const app = (this.#app = bench.app);
    app.pilot.readStick = () => this.#stick();
    addEventListener("keyup", ({ code }) => this.#held.delete(code));
    addEventListener("blur", () => this.cancel());
    button("jump").onclick = () => this.#tap("Space");
    button("leave").onclick = () => app.change("leaving", leave);
    button("hunt").onclick = () => {
      const at = this.#player?.at;
      if (
        at &&
        heeded(
          app.change("sending the hunters", (game) => sendHunters(game, at)),
          "No hunter came",
        )
      )
        app.paused = false;
    };
  }

  hint(): string {
    const player = this.#player;
    if (!player) return this.#app.live ? "Waiting for the server." : "Click the ground to stand there as a character.";
    return `Click where to go, or steer with W A S D.${player.character ? " Space jumps." : ""} C and X climb a ladder.`;
  }

  click(pick: Pick): void {
    const [app, player] = [this.#app, this.#player];
    const walking = player ? { body: player.body, mover: { id: player.id } } : {};
    const goal = placeAt(app, pick, walking);
    if (app.live?.offline) {
      say(`${app.live.offline}.`);
    } else if (!goal) {
      say("There is nowhere to stand there (no_surface).");
    } else if (player) {
      const { world } = app;
      // A character in the air sets out from where it will land.
      const query = { from: world.ground({ at: player.at, ...walking }).to ?? player.at, to: goal.at, ...walking };
      const answer = world.path({ ...query, partial: true, budget: 200_000 });
      const moved = goal.moved ? ` You cannot stand where you clicked, so the goal was moved to ${goal.moved}.` : "";
      write("result", showPath(app, this.bench.lasting, query, answer) + moved);
      if ("steps" in answer) app.pilot.follow(world, player, answer.steps);
      app.paused = false;
    } else if (
      !app.live &&
      heeded(
        app.change("stepping in", (game) => enter(game, goal.at)),
        "Cannot stand there",
      )
    ) {
      app.view.rig.look(goal.at, Math.min(CLOSE, app.view.rig.span));
    }
  }

  key({ code }: KeyboardEvent): boolean {
    if (!this.#player || !Object.values(KEYS).flat().includes(code)) return false;
    this.#held.add(code);
    this.#tap(code);
    return true;
  }

  update(): void {
    const [app, player] = [this.#app, this.#player];
    const pack = app.live ? [] : hunters(app.world);
    const count = (activity: Doings["activity"]) => pack.filter((hunter) => hunter.activity === activity).length;
    const doings = { "caught you": count("in_range"), "breaking in": count("attacking"), stuck: count("stuck") };
    const told = Object.entries(doings).flatMap(([what, many]) => (many > 0 ? `${many} ${what}` : []));
    write("hunting", pack.length === 0 ? "" : `${[counted(pack.length, "hunter"), ...told].join(", ")}.`);
    box("jump").hidden = !player?.character;
    for (const id of ["hunt", "leave"]) box(id).hidden = !player || app.live !== undefined;
    button("hunt").disabled = pack.length === MAX_HUNTERS;
    if (player) app.view.follow(player.id);
  }

  cancel(): void {
    this.#held.clear();
  }

  get #player(): Doings | undefined {
    const { player: id, world } = this.#app;
    const player = id === undefined ? undefined : world.entity({ id });
    return player?.ok ? player : undefined;
  }

  #tap(code: string): void {
    this.#tapped.add(code);
    this.#app.paused = false;
    this.bench.pose();
  }

  #stick(): Stick | undefined {
    const down = new Set([...this.#held, ...this.#tapped]);
    this.#tapped.clear();
    if (down.size === 0) return undefined;
    const is = (action: keyof typeof KEYS) => Number(KEYS[action].some((code) => down.has(code)));
    const toward = this.#app.view.rig.across(is("right") - is("left"), is("ahead") - is("back"));
    return { toward: toward.toArray(), jump: is("jump") === 1, climb: is("up") - is("down") };
  }
}
