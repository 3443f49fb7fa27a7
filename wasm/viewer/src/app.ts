import type { Id, WorldEvent } from "wallwalk";

import type { Brought } from "./game/drop";
import { Game, prepared, SCENES } from "./game/game";
import { Live } from "./game/live";
import { View } from "./scene/view";
import { complain } from "./ui/dom";

const TICK_SECONDS = 1 / 20;
/** The most time that a frame gives to ticks. A slow machine then runs slowly, and still answers. */
const TICK_BUDGET_MS = 25;

export type SceneName = keyof typeof SCENES | "live" | "files";

/** The game that is shown, and its clock. It raises `shown` for another game, and `changed` when the world changes. */
export class App extends EventTarget {
  game = new Game();
  live: Live | undefined;
  scene: SceneName = "flat";
  readonly view: View;
  /** Blueprints that the user has brought, as JSON by file name. */
  readonly blueprints = new Map<string, string>();
  /** The chunk files that the game's terrain came from. */
  chunks: Brought[] = [];
  paused = false;
  speed = 1;
  /** Pieces that have fallen or been destroyed in this game. */
  lost = 0;
  /** Seconds of game time that no tick has run for yet. */
  #owed = 0;
  #player: Id | undefined;

  constructor(canvas: HTMLCanvasElement) {
    super();
    this.view = new View(canvas, () => this.world);
  }

  get world() {
    return this.game.world;
  }

  /** Starts one of the viewer's own scenes, or joins the server. */
  async start(scene: Exclude<SceneName, "files">): Promise<void> {
    const live = scene === "live" ? await Live.join(complain) : undefined;
    this.chunks = [];
    if (live) this.show(live.game, scene, true, live);
    else if (scene !== "live") this.show(prepared(new Game(), SCENES[scene]), scene, true);
  }

  /** Shows another game, and frees the one before. */
  show(game: Game, scene: SceneName, reframe: boolean, live?: Live): void {
    this.live?.leave();
    this.world.free();
    Object.assign(this, { game, scene, live, lost: 0 });
    this.#player = undefined;
    this.view.reset(reframe);
    this.view.terrain.soften(["siege", "city", "hills"].includes(scene));
    this.dispatchEvent(new Event("shown"));
    this.dispatchEvent(new Event("changed"));
  }

  /** Shows what has been done to the world. */
  settle(): void {
    const events = this.view.absorb(this.live?.player);
    this.lost += events.filter(({ event }) => event === "collapsed" || event === "destroyed").length;
    if (events.some(isLasting)) this.dispatchEvent(new Event("changed"));
  }

  /** Runs ticks now, whether or not it is paused. */
  step(ticks = 1): void {
    for (let done = 0; done < ticks; done++) {
      this.game.tick();
      this.settle();
      this.view.advance(TICK_SECONDS);
    }
  }

  /** Lets real time pass. */
  advance(seconds: number): void {
    if (this.live) {
      this.live.poll();
      this.settle();
      this.#findPlayer(this.live);
      this.view.advance(seconds);
    } else if (!this.paused) {
      const deadline = performance.now() + TICK_BUDGET_MS;
      const due = Math.floor((this.#owed += seconds * this.speed) / TICK_SECONDS);
      this.#owed -= due * TICK_SECONDS;
      for (let done = 0; done < due && performance.now() < deadline; done++) this.game.tick();
      if (due > 0) this.settle();
      this.view.advance(seconds * Math.min(this.speed, 4));
    }
  }

  /** Turns the camera to the player, once the server has placed it and sent the ground there. */
  #findPlayer({ player, at }: Live): void {
    if (player === this.#player || !at || this.view.terrain.bounds.isEmpty()) return;
    this.#player = player;
    this.view.rig.look(at, 42, [0.35, -1, 0.6]);
  }
}

/** Whether an event changes the world that layers show, and is not only someone moving about in it. */
function isLasting(event: WorldEvent): boolean {
  return !("entity" in event);
}
