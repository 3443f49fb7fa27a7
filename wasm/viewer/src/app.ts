import type { Id, WorldEvent } from "wallwalk";

import { Game } from "./game/game";
import { History } from "./game/history";
import { HERO } from "./game/hunt";
import { Live } from "./game/live";
import { Pilot } from "./game/pilot";
import { isMade, type Scene, SCENES } from "./game/scenes";
import type { Shelf } from "./game/shelf";
import { View } from "./scene/view";
import { say } from "./ui/dom";

const TICK_SECONDS = 1 / 20;
/** The most time that a frame gives to ticks. A slow machine then runs slowly, and still answers. */
const TICK_BUDGET_MS = 25;
/** The siege is shown from this tick on, when the attack has reached the walls. */
const OPENING_TICK = 100;
/** How often a game that only time changes is stored. */
const KEEP_EVERY_MS = 5000;

/**
 * The game that is shown, its clock, and keeping it. It raises `shown` for another scene or world, and `changed` when the
 * world changes.
 */
export class App extends EventTarget {
  game = new Game();
  live: Live | undefined;
  scene: Scene = "flat";
  readonly view: View;
  readonly history = new History();
  readonly pilot = new Pilot(say);
  /** Blueprints that the user has brought, as JSON by file name. */
  blueprints = new Map<string, string>();
  speed = 1;
  #paused = false;
  /** Seconds of game time that no tick has run for yet. */
  #owed = 0;
  #keptTicks = 0;
  /** The live player whom the camera has been turned to. */
  #found: Id | undefined;

  constructor(
    canvas: HTMLCanvasElement,
    readonly shelf: Shelf,
  ) {
    super();
    this.view = new View(canvas, () => this.world);
    const keepTime = () => this.game.ticks !== this.#keptTicks && this.keep();
    setInterval(keepTime, KEEP_EVERY_MS);
    document.addEventListener("visibilitychange", keepTime);
  }

  get world() {
    return this.game.world;
  }

  /** The id of the user's own entity, whether or not that is in the world. */
  get player(): Id | undefined {
    return this.live ? this.live.player : HERO;
  }

  get paused(): boolean {
    return this.#paused && !this.live;
  }

  set paused(paused: boolean) {
    this.#paused = paused;
    if (this.paused) this.view.rest();
  }

  /** Shows a scene as the user left it, or joins the server. */
  async start(scene: Scene): Promise<void> {
    if (scene === "live") {
      const live = await Live.join(this.shelf.seat, say);
      this.show(live.game, scene, live);
      return;
    }
    const kept = await this.shelf.get(scene);
    if (kept) {
      this.show(Game.from(kept), scene);
      if (kept.hasWork) say("This world is as you left it. For a new one, choose Start over in the File menu.");
    } else if (isMade(scene)) {
      this.show(Game.of([SCENES[scene]]), scene);
      if (scene === "siege") this.step(OPENING_TICK);
    } else {
      throw new Error("This browser holds none of your files. Open them from the File menu.");
    }
  }

  /** Shows another world. The one before is kept under its scene. */
  show(game: Game, scene: Scene, live?: Live): void {
    if (this.game.ticks !== this.#keptTicks) this.keep();
    this.live?.leave();
    this.history.clear();
    this.world.free();
    Object.assign(this, { game, scene, live });
    [this.#found, this.#keptTicks] = [undefined, game.ticks];
    this.#redraw(true);
    this.view.terrain.soften(["siege", "city", "hills"].includes(scene));
    this.view.frame();
    this.dispatchEvent(new Event("shown"));
    this.dispatchEvent(new Event("changed"));
  }

  /** Changes the local game, as a step that can be undone unless the rules refuse it. If `act` throws, nothing has changed. */
  change<Answer extends object>(what: string, act: (game: Game) => Answer): Answer {
    const before = this.game.clone();
    try {
      const answer = act(this.game);
      if ("why" in answer) {
        before.world.free();
      } else {
        this.game.hasWork = true;
        this.#remember(what, before);
      }
      return answer;
    } catch (error) {
      this.#swap(before).world.free();
      throw error;
    } finally {
      this.settle();
    }
  }

  /** Goes on with another game of this scene, as a step that can be undone. */
  goOn(what: string, game: Game): void {
    this.#remember(what, this.#swap(game));
  }

  startOver(): void {
    this.goOn("starting over", this.game.restarted());
  }

  /** Stores the game, unless the viewer can make it again. */
  keep(): void {
    const { game, scene } = this;
    this.#keptTicks = game.ticks;
    if (scene !== "live" && (game.hasWork || scene === "files")) void this.shelf.set(scene, game.keep());
  }

  /** Shows what has been done to the world. */
  settle(): void {
    const events = this.view.absorb(this.player, !this.paused);
    this.game.lost += events.filter(({ event }) => event === "collapsed" || event === "destroyed").length;
    if (this.paused) this.view.rest();
    if (events.some(isLasting)) this.dispatchEvent(new Event("changed"));
  }

  /** Runs ticks now, whether or not it is paused. */
  step(ticks = 1): void {
    for (let done = 0; done < ticks; done++) {
      this.#tick();
      this.settle();
      this.view.advance(TICK_SECONDS);
    }
  }

  /** Lets real time pass. */
  advance(seconds: number): void {
    if (this.paused) return;
    const { live } = this;
    const [deadline, speed, wasOffline] = [performance.now() + TICK_BUDGET_MS, live ? 1 : this.speed, live?.offline];
    const due = Math.floor((this.#owed += seconds * speed) / TICK_SECONDS);
    this.#owed -= due * TICK_SECONDS;
    live?.poll();
    for (let done = 0; done < due && (live || done === 0 || performance.now() < deadline); done++) this.#tick();
    if (due > 0 || live) this.settle();
    if (live) this.#findPlayer(live);
    if (live?.offline !== wasOffline) this.dispatchEvent(new Event("changed"));
    this.view.advance(seconds * Math.min(speed, 4));
  }

  #tick(): void {
    const { live, game, pilot, player } = this;
    if (!live) {
      pilot.tick(game.world, HERO, (request) => game.do({ op: "act", by: HERO, ...request }));
      game.tick();
    } else if (live.offline || player === undefined) {
      pilot.halt();
    } else {
      pilot.tick(game.world, player, (request) => live.request(request));
    }
  }

  /** Adds the step that leads from `before` to the present game. Undoing it takes the clock back too. */
  #remember(what: string, before: Game): void {
    let other = before;
    const exchange = (did: string) => () => {
      other = this.#swap(other);
      const { ticks } = this.game;
      return `${did} ${what}.${ticks === other.ticks ? "" : ` The world is back at tick ${ticks.toLocaleString("en")}.`}`;
    };
    this.history.add({ what, undo: exchange("Undid"), redo: exchange("Redid"), free: () => other.world.free() });
    this.keep();
  }

  /** Shows another state of this scene, and gives the one before. */
  #swap(game: Game): Game {
    const before = this.game;
    this.game = game;
    this.#redraw(false);
    if (game.hasWork || this.scene === "files") this.keep();
    else if (this.scene !== "live") void this.shelf.set(this.scene, undefined);
    this.dispatchEvent(new Event("changed"));
    return before;
  }

  #redraw(reframe: boolean): void {
    this.pilot.halt();
    this.game.addBodies();
    // Ticks of the viewer's own would change a scenario's answers, and lead away from where an export ends.
    if (this.game.script && (reframe || !this.game.hasWork)) this.#paused = true;
    this.view.reset(reframe, this.player);
  }

  /** Turns the camera to the player, once the server has placed it and sent the ground there. */
  #findPlayer({ player, at }: Live): void {
    if (player === this.#found || !at || this.view.terrain.bounds.isEmpty()) return;
    this.#found = player;
    this.view.rig.look(at, 42, [0.35, -1, 0.6]);
  }
}

/** Whether an event changes the world that layers show, and is not only someone moving about in it. */
function isLasting(event: WorldEvent): boolean {
  return !("entity" in event);
}
