import { type Data, type Operations, STOP_AT, type Walking } from "./api.js";
import { fromBase64, isRaw, toBytes } from "./bytes.js";
import { type Arguments, Direct, floats } from "./direct.js";
import { Draw } from "./draw.js";
import { guarded, WallwalkError } from "./error.js";
import type { Catalogue, Entry } from "./files.js";
import { parse, stringify } from "./json.js";
import { hasYaml, loaded } from "./module.js";
import type { Answer, Op, OpName } from "./op.js";
import { RawWorld } from "./raw/wallwalk.js";
import { readBlueprint } from "./raw/yaml.js";
import type { Tile } from "./values.js";

type OwnMethods = "step" | "slide" | "surfaces" | "path" | "sight" | "sightMany" | "raycastMany";

/** Holds one method for each operation that core names, so that none is written out a second time. */
// eslint-disable-next-line @typescript-eslint/no-extraneous-class
const WithOperations = class {} as new () => Omit<Operations, OwnMethods>;
let hasOperations = false;
/** The operations that read a blueprint, which may be in YAML. */
const YAML_READERS: readonly OpName[] = ["blueprint", "check_blueprint", "offer"];

/** What closes each world's open connection. */
export const hangUps = new WeakMap<World, () => void>();

function addOperations(): void {
  for (const op of loaded().operations) {
    const name = op.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
    const value = function (this: World, args?: object) {
      return this.apply({ ...args, op } as Op);
    };
    Object.defineProperty(WithOperations.prototype, name, { value, writable: true, configurable: true });
  }
  hasOperations = true;
}

/**
 * Terrain, the pieces built on it and the entities that walk there. Heights and points are in metres, with z up.
 *
 * A refusal is an answer with a `why`. Bad input throws a {@link WallwalkError} and changes nothing.
 * A world lives in WASM memory: call `free()` when you are done with it, or declare it with `using`.
 */
export class World extends WithOperations {
  /** Geometry to draw this world with. */
  readonly draw = new Draw(() => this.#direct);
  #alive: Direct | undefined;

  /** An empty world in which a catalogue's kinds can be built: by default, the built-in ones. */
  constructor(catalogue?: Catalogue) {
    super();
    if (!hasOperations) addOperations();
    const given = catalogue as Partial<Catalogue> | null | undefined;
    if (given && !(given.json instanceof Uint8Array)) {
      throw new WallwalkError("invalid", "a catalogue comes from `await readCatalogue(name, contents)`");
    }
    this.#alive = new Direct(
      given instanceof Copy ? given.raw : guarded(() => new RawWorld("catalogue.json", given?.json)),
    );
  }

  /** Runs an operation given as data. Every other method that a scenario can name is a short way to this. */
  apply<Name extends OpName>(op: { op: Name } & Op<Name>): Answer<Name>;
  apply(op: Op): Answer;
  apply(op: Op): Answer {
    return this.#send(op, (json, bytes) => this.#direct.raw.apply(json, bytes)) as Answer;
  }

  /** Runs a scenario's entry. `misses` has a line for each key of its `expect` that the answer does not match. */
  run({ op, expect }: Entry): { answer: Answer | { error: string }; misses: string[] } {
    const result = this.#send(op, (json, bytes) => this.#direct.raw.run(json, bytes, stringify(expect)));
    return result as ReturnType<World["run"]>;
  }

  /** Where one step leads. */
  step(args: Arguments<"step">): Answer<"step"> {
    return this.#direct.step(args) ?? this.apply({ ...args, op: "step" });
  }

  /** Moves a body's box from a point: along walls, and up and down steps. Nothing pulls it down but `by`. */
  slide(args: Arguments<"slide">): Answer<"slide"> {
    return this.#direct.slide(args) ?? this.apply({ ...args, op: "slide" });
  }

  /** Where a body can stand in a column, rising. An exit mask has a bit for each closed side: e 1, n 2, w 4, s 8. */
  surfaces(args: Arguments<"surfaces">): Answer<"surfaces"> {
    return this.#direct.surfaces(args) ?? this.apply({ ...args, op: "surfaces" });
  }

  /** The cheapest path. */
  path(args: Arguments<"path">): Answer<"path"> {
    return this.#direct.path(args) ?? this.apply<"path">({ ...args, op: "path" });
  }

  /** Whether nothing blocks sight between two points. */
  sight(args: Arguments<"sight">): Answer<"sight"> {
    return this.#direct.sight(args) ?? this.apply({ ...args, op: "sight" });
  }

  /**
   * Takes steps of four numbers each: x, y, height, and an index into `DIRECTIONS`.
   * A refused step's height is NaN, and `refusal` names the number in its `why`.
   */
  stepMany(args: { steps: ArrayLike<number> } & Walking): { heights: Float64Array; why: Uint8Array } {
    const steps = floats(args.steps);
    const why = new Uint8Array(steps.length >>> 2);
    return { heights: guarded(() => this.#direct.choose(args).stepMany(steps, why)), why };
  }

  /** Every surface in the loaded columns of a rectangle, as four numbers each: x, y, height and exit mask. */
  surfacesIn(args: { from: Tile; to: Tile } & Walking): Float64Array {
    return guarded(() => this.#direct.choose(args).surfacesIn(floats([...args.from, ...args.to])));
  }

  /** Tests rays of six numbers each, from and to. A result is 0 if blocked, 1 if clear and 2 if unloaded. */
  sightMany({ rays }: Arguments<"sightMany">): { results: Uint8Array } {
    return { results: guarded(() => this.#direct.raw.sightMany(floats(rays))) };
  }

  /**
   * Casts rays of six numbers each, from and to. `hits` has six numbers a ray: what it hit (0 nothing, 1 terrain,
   * 2 a piece, 3 unloaded), x, y, z, the distance, and the face (east, north, west, south, top, bottom, or -1).
   */
  raycastMany(args: Arguments<"raycastMany">): { hits: Float64Array; pieces: BigUint64Array } {
    const { stop_at = "sight", include_end = false } = args;
    const stop = STOP_AT.indexOf(stop_at);
    if (stop < 0) throw new WallwalkError("invalid", `stop_at must be one of ${STOP_AT.join(", ")}`);
    const rays = floats(args.rays);
    const pieces = new BigUint64Array(Math.floor(rays.length / 6));
    return { hits: guarded(() => this.#direct.raw.raycastMany(rays, stop, include_end, pieces)), pieces };
  }

  /** Tests points of three numbers each. A result is 0 under open sky, 1 if sheltered and 2 if unloaded. */
  shelterMany({ points }: { points: ArrayLike<number> }): { results: Uint8Array } {
    return { results: guarded(() => this.#direct.raw.shelterMany(floats(points))) };
  }

  /** The names of the blueprints that are on offer: after `join`, the server's. */
  offers(): string[] {
    return this.#direct.raw.offers();
  }

  /** After `join`: queues a binary message from the server. */
  receiveMessage(message: Uint8Array | ArrayBuffer): void {
    guarded(() => {
      this.#direct.raw.receive(toBytes(message));
    });
  }

  /** After `join`: applies what has come, and gives the message to send, if any. `now` is in milliseconds. */
  nextMessage(now: number): Uint8Array<ArrayBuffer> | undefined {
    return this.#direct.raw.update(now) as Uint8Array<ArrayBuffer> | undefined;
  }

  /** A world of its own, as this one is now, without its events. The two share memory until one changes. */
  clone(): World {
    return new World(new Copy(this.#direct.raw.copy()));
  }

  /** Closes its connection and gives its memory back. Any later call throws, except this one. */
  free(): void {
    try {
      hangUps.get(this)?.();
    } finally {
      this.#alive?.raw.free();
      this.#alive = undefined;
    }
  }

  [Symbol.dispose](): void {
    this.free();
  }

  get #direct(): Direct {
    if (!this.#alive) throw new WallwalkError("state", "this world has been freed");
    return this.#alive;
  }

  #send(op: Op, call: (json: string, bytes?: Uint8Array) => string): unknown {
    this.#direct.forget();
    const data = Object(op) as Data;
    try {
      // Raw bytes go beside the JSON, to save a trip through base64.
      const apart = isRaw(data.bytes) && toBytes(data.bytes);
      return parse(guarded(() => (apart ? call(stringify({ ...op, bytes: "" }), apart) : call(stringify(op)))));
    } catch (error) {
      const mayBeYaml = error instanceof WallwalkError && error.kind === "format" && YAML_READERS.includes(op.op);
      if (!mayBeYaml || !hasYaml()) throw error;
      return parse(guarded(() => call(stringify({ ...op, bytes: undefined, file: undefined, text: asJson(data) }))));
    }
  }
}

/** Carries a cloned raw world through the public constructor. */
class Copy implements Catalogue {
  readonly name = "";
  readonly json = new Uint8Array();
  constructor(readonly raw: RawWorld) {}
}

/** A blueprint's data, through the module that reads YAML. */
function asJson({ bytes, text = "", file = "the blueprint" }: Data): string {
  return readBlueprint(file, typeof bytes === "string" ? fromBase64(bytes) : toBytes(bytes ?? text));
}
