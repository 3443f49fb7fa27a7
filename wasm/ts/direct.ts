import { DIRECTIONS, FACES, OBSTRUCTIONS, type Operations, type Refusal, type Walking } from "./api.js";
import { guarded, WallwalkError } from "./error.js";
import { stringify } from "./json.js";
import { refusal } from "./module.js";
import type { Answer } from "./op.js";
import type { RawWorld } from "./raw/wallwalk.js";
import type { Place } from "./values.js";

export type Arguments<Method extends keyof Operations> = Parameters<Operations[Method]>[0];

/** As in `src/direct.rs`. */
const REFUSED = 1e9;
const EAST = [0, 1, 1, 1, 0, -1, -1, -1, 0, 0];
const NORTH = [1, 1, 0, -1, -1, -1, 0, 1, 0, 0];
const WALKING = ["body", "mover"];
const KEYS = {
  step: ["from", "dir", ...WALKING],
  slide: ["from", "by", ...WALKING],
  surfaces: ["at", ...WALKING],
  path: ["from", "to", ...WALKING],
  sight: ["from", "to"],
};

/**
 * The fast way to the operations that are called most. Each gives undefined for anything out of the ordinary, and the
 * caller then runs the operation itself, which knows how to word every error.
 */
export class Direct {
  /** The body and mover that the raw world holds now. */
  #chosen: string | undefined;

  constructor(readonly raw: RawWorld) {}

  /** An operation may give a name to another body. */
  forget(): void {
    this.#chosen = undefined;
  }

  /** Makes the raw world walk as this body and mover. */
  choose({ body = 0, mover }: Walking): RawWorld {
    const key = body === 0 && mover === undefined ? "" : stringify([body, mover]);
    if (key === this.#chosen) return this.raw;
    const named = typeof body === "string";
    if (!named && (body & 0xff) !== body) throw new WallwalkError("invalid", "that body is not registered");
    guarded(() => {
      this.raw.choose(named ? body : undefined, named ? 0 : body, stringify(mover ?? {}));
    });
    this.#chosen = key;
    return this.raw;
  }

  step(args: Arguments<"step">): Answer<"step"> | undefined {
    if (!hasOnly(args, KEYS.step) || !isNumbers(args.from, 3) || !this.#tryChoose(args)) return undefined;
    const [x, y, height] = args.from;
    const direction = DIRECTIONS.indexOf(args.dir);
    const to = this.raw.step(x, y, height, direction);
    if (to < REFUSED) return { ok: true, to: [x + (EAST[direction] ?? 0), y + (NORTH[direction] ?? 0), to] };
    return to > REFUSED ? { ok: false, why: refusal(to - REFUSED) as Refusal } : undefined;
  }

  slide(args: Arguments<"slide">): Answer<"slide"> | undefined {
    if (!hasOnly(args, KEYS.slide) || !isNumbers(args.from, 3) || !isNumbers(args.by, 3)) return undefined;
    const numbers = this.#tryChoose(args) && this.raw.slide(...args.from, ...args.by);
    if (!numbers) return undefined;
    const [x = 0, y = 0, z = 0, grounded, met = -1, face = -1] = numbers;
    const id = (index: number) => (numbers[index] === -1 ? null : (numbers[index] ?? null));
    const what = { met: OBSTRUCTIONS[met] ?? null, face: FACES[face] ?? null, piece: id(6) };
    return { ok: true, to: [x, y, z], grounded: grounded === 1, ...what, on: id(7), door: id(8) };
  }

  surfaces(args: Arguments<"surfaces">): Answer<"surfaces"> | undefined {
    if (!hasOnly(args, KEYS.surfaces) || !isNumbers(args.at, 2) || !this.#tryChoose(args)) return undefined;
    const pairs = this.raw.surfaces(...args.at);
    if (!pairs) return undefined;
    const answer: Answer<"surfaces"> = { heights: [], exits: [] };
    pairs.forEach((number, index) => (index % 2 ? answer.exits : answer.heights).push(number));
    return answer;
  }

  path(args: Arguments<"path">): Answer<"path"> | undefined {
    if (!hasOnly(args, KEYS.path) || !("to" in args) || !isNumbers(args.from, 3) || !isNumbers(args.to, 3)) {
      return undefined;
    }
    const numbers = this.#tryChoose(args) && this.raw.path(Float64Array.of(...args.from, ...args.to));
    if (!numbers) return undefined;
    const [isFound, cost] = numbers;
    if (cost === undefined) return { found: false, outcome: "unreachable" };
    const steps: Place[] = [];
    for (let at = 2; at < numbers.length; at += 3) steps.push([numbers[at], numbers[at + 1], numbers[at + 2]] as Place);
    const route = { cost, steps, breaks: [], break_steps: [] };
    return isFound ? { found: true, outcome: "found", ...route } : { found: false, outcome: "out_of_budget", ...route };
  }

  sight(args: Arguments<"sight">): Answer<"sight"> | undefined {
    if (!hasOnly(args, KEYS.sight) || !isNumbers(args.from, 3) || !isNumbers(args.to, 3)) return undefined;
    const result = this.raw.sight(...args.from, ...args.to);
    if (result === undefined) return undefined;
    return result === 2 ? { clear: false, why: "unloaded" } : { clear: result === 1 };
  }

  #tryChoose(walking: Walking): boolean {
    try {
      this.choose(walking);
      return true;
    } catch (error) {
      if (error instanceof WallwalkError) return false;
      throw error;
    }
  }
}

/** Numbers for a batch or a mesh. Anything else in the list becomes NaN, which core refuses. */
export function floats(numbers: ArrayLike<number>): Float64Array {
  if (numbers instanceof Float64Array) return numbers;
  if (ArrayBuffer.isView(numbers)) return new Float64Array(numbers);
  if (!Array.isArray(numbers)) throw new WallwalkError("invalid", "expected an array of numbers");
  return Float64Array.from(numbers, (item: unknown) => (typeof item === "number" ? item : NaN));
}

function hasOnly(args: unknown, keys: readonly string[]): boolean {
  if (typeof args !== "object" || args === null) return false;
  for (const key in args) if (!keys.includes(key)) return false;
  return true;
}

function isNumbers(value: unknown, count: number): boolean {
  return Array.isArray(value) && value.length === count && value.every((item) => typeof item === "number");
}
