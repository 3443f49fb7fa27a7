import { type Answer, type Body, type Catalogue, type Entry, type Op, type OpName } from "wallwalk";
import { stringify, WallwalkError, World } from "wallwalk";

import type { Script } from "./script";

/** The bodies that the viewer offers. */
const BODIES: Record<string, { label: string; measures: Body }> = {
  person: { label: "Person, 2 m", measures: {} },
  jumper: { label: "Jumper, drops 4 m", measures: { drop: 4 } },
  dog: { label: "Dog, 1 m, no ladders", measures: { height: 1, wade: 0.4, climbs: false } },
  ogre: { label: "Ogre, 3 m, 2 wide", measures: { height: 3, width: 2 } },
};
/** The operations whose work no save holds. */
const GROUND = /^(flat|load_(chunk|box|heights)|unload|patch|palette|demo_ground|siege|offer)$/;
/** Past this many ticks and operations, a save is quicker to open than a replay. */
const LONG_LOG = 20_000;
/** Core's limits for a scenario, and for the ticks of one entry. */
const MAX_ENTRIES = 1_000_000;
const MAX_TICKS = 1_000_000;
/** What an export says of itself, and is known by. */
export const EXPORTED = "Exported from the Wallwalk viewer";

type Logged = Op & { expect?: Entry["expect"] };

/** A game as plain data, for the browser to store. */
export interface Kept extends Pick<Game, "catalogue" | "ticks" | "lost" | "hasWork" | "script" | "beginning"> {
  log: Logged[];
}

/** A world, and everything that has been done to it. */
export class Game {
  /** Whether its ticks are those of the siege. */
  besieged = false;
  ticks = 0;
  /** Pieces that have fallen or been destroyed. */
  lost = 0;
  /** Whether the user has changed it, so that no file or scene would give it again. */
  hasWork = false;
  /** The scenario that it is stepping through. */
  script: Script | undefined;
  /** What made it as it was opened, before a scenario's first entry. */
  beginning: Logged[] = [];
  /** The names of its bodies, and what to call each. */
  bodies = new Map<string, string>();
  #log: Logged[] = [];

  constructor(
    readonly catalogue?: Catalogue,
    readonly world = new World(catalogue),
  ) {}

  /** A new game in which these have been done. */
  static of(log: Logged[], catalogue?: Catalogue): Game {
    return new Game(catalogue).prepare((game) => {
      for (const { expect = {}, ...op } of log) game.run({ op, expect });
      game.begin();
    });
  }

  static from({ log, catalogue, ...rest }: Kept): Game {
    return Object.assign(Game.of(log, catalogue), rest);
  }

  /** What gave it its terrain, and staged its siege. */
  get ground(): Logged[] {
    return this.#log.filter(({ op }) => GROUND.test(op));
  }

  /** Makes the present the point to start over from. */
  begin(): void {
    this.beginning = [...this.#log];
  }

  /** A new game, as this one began. */
  restarted(): Game {
    const script = this.script && { ...this.script, done: 0, missed: [], last: undefined };
    return Object.assign(Game.of(this.beginning, this.catalogue), { script });
  }

  /** Changes a game that nobody else holds yet. If that throws, the game is freed. */
  prepare(change: (game: this) => void): this {
    try {
      change(this);
      return this;
    } catch (error) {
      this.world.free();
      throw error;
    }
  }

  /** Runs an operation, and keeps it for the export. */
  do<Name extends OpName>(op: { op: Name } & Op<Name>): Answer<Name> {
    const answer = this.world.apply<Name>(op);
    this.#note(op as Op, answer);
    return answer;
  }

  /** The same for a scenario's entry, which may expect an error. */
  run(entry: Entry): ReturnType<World["run"]> {
    const outcome = this.world.run(entry);
    this.#note(entry.op, outcome.answer);
    return outcome;
  }

  tick(): void {
    this.do({ op: this.besieged ? "siege_tick" : "tick" });
  }

  /** Registers those of the viewer's bodies whose names are free. They wait for a scenario's end: it may count its own. */
  addBodies(): void {
    if (this.script && this.script.done < this.script.entries.length) return;
    try {
      for (const [name, { measures }] of Object.entries(BODIES)) {
        if (!this.bodies.has(name)) this.do({ op: "body", name, ...measures });
      }
    } catch (error) {
      if (!(error instanceof WallwalkError && error.kind === "limit")) throw error;
    }
  }

  /** A game of its own, as this one is now. */
  clone(): Game {
    const { besieged, ticks, lost, hasWork, script, beginning } = this;
    const copy = new Game(this.catalogue, this.world.clone());
    copy.#log = [...this.#log];
    return Object.assign(copy, { besieged, ticks, lost, hasWork, script, beginning, bodies: new Map(this.bodies) });
  }

  /** Core's save, in base64. It is made in a copy, since a scenario's `restore` may mean the last save of its own. */
  save(): string {
    return borrow(this.world.clone(), (copy) => copy.save().bytes);
  }

  keep(): Kept {
    const { catalogue, ticks, lost, hasWork, script, beginning } = this;
    const isLong = this.besieged || this.#log.length + ticks > LONG_LOG;
    const log: Logged[] = isLong ? [...this.ground, { op: "restore", bytes: this.save() }] : [...this.#log];
    return { catalogue, ticks, lost, hasWork, script, beginning, log };
  }

  /** What was done, as a scenario that ends by expecting this world's hash. Only the catalogue is not inside it. */
  toScenario(): string {
    const log = this.#log.length < MAX_ENTRIES ? this.#log : this.keep().log;
    const entries = [...log, { op: "hash", expect: this.world.hash() }];
    const head = stringify({ about: EXPORTED, pieces: this.catalogue?.name, terrain: {} });
    return `${head.slice(0, -1)},"do":[\n${entries.map((entry) => stringify(entry)).join(",\n")}\n]}\n`;
  }

  /** Keeps an operation that has been run. Its replay must give the same verdict. */
  #note(op: Op, answer: object): void {
    const expect = Object.entries(answer).filter(([key]) => /^(ok|why|found|cost|hit|error)$/.test(key));
    if ((op.op === "tick" || op.op === "siege_tick") && expect.length === 0) {
      const [count, last] = [op.n ?? 1, this.#log.at(-1)];
      const earlier = last?.op === op.op && !last.expect ? (last.n ?? 1) : MAX_TICKS;
      if (earlier + count <= MAX_TICKS) this.#log.splice(-1, 1, { op: op.op, n: earlier + count });
      else this.#log.push(op);
      this.ticks += count;
      return;
    }
    this.#log.push(expect.length > 0 ? { ...op, expect: Object.fromEntries(expect) } : op);
    if (!("ok" in answer)) return;
    if (op.op === "siege") this.besieged = true;
    if (op.op === "body" && op.name) this.bodies.set(op.name.toLowerCase(), labelOf(op.name, op));
  }
}

/** Uses a world, and frees it. Not every browser has `using`. */
export function borrow<T>(world: World, use: (world: World) => T): T {
  try {
    return use(world);
  } finally {
    world.free();
  }
}

/** The viewer's words for one of its own bodies, and else the body's name. */
function labelOf(name: string, body: Body): string {
  const measures = (all: object) =>
    Object.entries(all)
      .filter(([key, value]) => value !== null && key !== "op" && key !== "name")
      .sort()
      .join();
  const own = Object.hasOwn(BODIES, name) ? BODIES[name] : undefined;
  return own && measures(own.measures) === measures(body) ? own.label : name;
}
