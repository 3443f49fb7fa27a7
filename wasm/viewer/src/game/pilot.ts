import { type Direction, DIRECTIONS, type Doings, type Id, type Place, type Point } from "wallwalk";
import type { Request, World } from "wallwalk";

/** Ticks between tile steps: a brisk run, and well inside a server's limit. */
const PACE = 3;
/** A point of the way is reached when it is this near, on the level and in height. */
const [NEAR, LEVEL] = [0.06, 0.1];
/** A way is given up after this many ticks that bring no progress. */
const PATIENCE = 20;

/** What the user holds down. */
export interface Stick {
  toward: Point;
  jump: boolean;
  climb: number;
}

type Send = (request: Request) => { ok: boolean };

/** Turns the keys, or a path, into the player's moves: inputs for a character, and steps for a tile walker. */
export class Pilot {
  /** Asked once a tick. A stick that is held ends the walk along a path. */
  readStick: () => Stick | undefined = () => undefined;
  /** What is left of the path: points for a character, and else places. */
  #way: Point[] = [];
  #before: Point | undefined;
  #idle = 0;
  #sinceStep = 0;
  /** The most metres that an input has moved the character. */
  #stride = 0.25;

  constructor(readonly tell: (message: string) => void) {}

  get isOnWay(): boolean {
    return this.#way.length > 0;
  }

  follow(world: World, { id, body, character }: Doings, steps: Place[]): void {
    this.#way = character ? world.straighten({ steps, body, mover: { id } }).points : steps.slice(1);
    [this.#before, this.#idle] = [undefined, 0];
  }

  halt(): void {
    this.#way = [];
  }

  /** Makes this tick's move, if there is one to make. */
  tick(world: World, id: Id, send: Send): void {
    const stick = this.readStick();
    if (stick) this.halt();
    const player = world.entity({ id });
    if (!player.ok) {
      this.halt();
    } else if (player.character) {
      const { feet, gait } = player.character;
      const moved = this.#before ? Math.hypot(...offset(this.#before, feet)) : 0;
      // Only an input moves a character at once, so it gets them until it has come to rest.
      const isActive = stick !== undefined || this.isOnWay || moved > 0 || gait === "airborne";
      this.#before = isActive ? feet : undefined;
      if (isActive) send({ do: "input", ...(stick ?? this.#steer(feet, moved)) });
    } else if (++this.#sinceStep >= PACE) {
      const dir = stick ? directionOf(stick) : this.#nextStep(world, player);
      const isTaken = dir !== undefined && send({ do: "step", dir }).ok;
      if (isTaken) [this.#way, this.#sinceStep] = [this.#way.slice(1), 0];
      this.#idle = isTaken ? 0 : this.#idle + 1;
    }
    if (this.#idle > PATIENCE && this.isOnWay) {
      this.halt();
      this.tell("The way is no longer open.");
    }
  }

  #steer(feet: Point, moved: number): Partial<Stick> {
    this.#idle = moved > 0.001 ? 0 : this.#idle + 1;
    for (let next; (next = this.#way[0]); this.#way.shift()) {
      const [east, north, up] = offset(feet, next);
      const distance = Math.hypot(east, north);
      if (distance > NEAR) {
        if (up === 0 && moved < 2) this.#stride = Math.max(this.#stride, moved);
        const scale = Math.max(distance, this.#stride);
        return { toward: [east / scale, north / scale, 0] };
      }
      if (Math.abs(up) > LEVEL && this.#idle < 2) return { climb: Math.sign(up) };
    }
    return {};
  }

  #nextStep(world: World, { id, at, body }: Doings): Direction | undefined {
    if (!this.isOnWay) return undefined;
    return DIRECTIONS.find((dir) => {
      const step = world.step({ from: at, dir, body, mover: { id } });
      return step.ok && step.to.join() === this.#way[0]?.join();
    });
  }
}

const offset = (from: Point, to: Point): Point => [to[0] - from[0], to[1] - from[1], to[2] - from[2]];

function directionOf({ toward: [east, north], climb }: Stick): Direction | undefined {
  if (climb !== 0) return climb > 0 ? "up" : "down";
  if (east === 0 && north === 0) return undefined;
  return DIRECTIONS[(Math.round(Math.atan2(east, north) / (Math.PI / 4)) + 8) % 8];
}
