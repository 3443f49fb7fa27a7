import { type Answer, type Catalogue, type Op, type OpName, stringify, World } from "wallwalk";

/** The bodies that the viewer offers, beside the default one. */
export const BODIES = {
  person: { label: "Person, 2 m", measures: {} },
  jumper: { label: "Jumper, drops 4 m", measures: { drop: 4 } },
  dog: { label: "Dog, 1 m, no ladders", measures: { height: 1, wade: 0.4, climbs: false } },
  ogre: { label: "Ogre, 3 m, 2 wide", measures: { height: 3, width: 2 } },
};

type Logged = Op & { expect?: object };

/** A world, and everything that has been done to it. */
export class Game {
  /** Whether its ticks are those of the siege. */
  besieged = false;
  ticks = 0;
  /** The names of its bodies, and what to call each. */
  readonly bodies = new Map<string, string>();
  #log: Logged[] = [];

  constructor(
    readonly catalogue?: Catalogue,
    readonly world = new World(catalogue),
  ) {}

  /** Runs an operation, and keeps it for the export. */
  do<Name extends OpName>(op: { op: Name } & Op<Name>): Answer<Name> {
    const answer = this.world.apply<Name>(op);
    this.note(op as Op, answer);
    return answer;
  }

  /** Keeps an operation that has been run. Its replay must give the same verdict. */
  note(op: Op, answer: object): void {
    const expect = Object.entries(answer).filter(([key]) => /^(ok|why|found|cost|hit|error)$/.test(key));
    this.#log.push(expect.length > 0 ? { ...op, expect: Object.fromEntries(expect) } : op);
    if (op.op === "siege" && "ok" in answer) this.besieged = true;
    if (op.op === "body" && op.name !== undefined && "ok" in answer) this.bodies.set(op.name, op.name);
  }

  /** Registers those of the viewer's bodies whose names are free. */
  addBodies(): this {
    for (const [name, { label, measures }] of Object.entries(BODIES)) {
      if (this.bodies.has(name)) continue;
      this.do({ op: "body", name, ...measures });
      this.bodies.set(name, label);
    }
    return this;
  }

  tick(): void {
    const op = this.besieged ? "siege_tick" : "tick";
    this.world.apply({ op });
    this.ticks++;
    const last = this.#log.at(-1);
    if (last?.op === op && !last.expect && (last.n ?? 1) < 1_000_000) {
      this.#log[this.#log.length - 1] = { op, n: (last.n ?? 1) + 1 };
    } else {
      this.#log.push({ op });
    }
  }

  /** A game of its own to try something on. */
  clone(): Game {
    const copy = new Game(this.catalogue, this.world.clone());
    [copy.besieged, copy.ticks, copy.#log] = [this.besieged, this.ticks, [...this.#log]];
    for (const [name, label] of this.bodies) copy.bodies.set(name, label);
    return copy;
  }

  /** What was done, as a scenario that ends by expecting this world's hash. Only the catalogue is not inside it. */
  toScenario(): string {
    const entries = [...this.#log, { op: "hash", expect: this.world.hash() }];
    const head = stringify({ about: "Exported from the Wallwalk viewer", pieces: this.catalogue?.name, terrain: {} });
    return `${head.slice(0, -1)},"do":[\n${entries.map((entry) => stringify(entry)).join(",\n")}\n]}\n`;
  }
}

/** Makes a game and prepares it. If that throws, nothing is left behind. */
export function prepared(game: Game, prepare: (game: Game) => void): Game {
  try {
    prepare(game);
    return game.addBodies();
  } catch (error) {
    game.world.free();
    throw error;
  }
}

/** The worlds that the viewer makes itself. */
export const SCENES = {
  siege: (game: Game) => game.do({ op: "siege", fire: true }),
  city: (game: Game) => game.do({ op: "siege", pieces: 20_000, mobs: 300, fire: true }),
  hills: (game: Game) => game.do({ op: "demo_ground" }),
  flat: (game: Game) => game.do({ op: "flat", height: 1 }),
};
