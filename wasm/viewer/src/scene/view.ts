import * as THREE from "three";
import { CHUNK_SIZE, type Id, type Point, type World, type WorldEvent } from "wallwalk";

import { Rig } from "./camera";
import { Marks } from "./marks";
import { Mobs } from "./mobs";
import { Particles } from "./particles";
import { type Pick, pick } from "./picking";
import { Pieces } from "./pieces";
import { Stage } from "./stage";
import { Terrain } from "./terrain";

/** The way that the camera first looks from: the south-west, to face the castle's gate and the lake behind it. */
const FIRST_LOOK: Point = [-0.8, -1, 0.72];
/** Past this many changed pieces, reading them all is quicker. */
const MANY = 3000;

/** The picture of one world, kept in step with its events. */
export class View {
  readonly stage: Stage;
  readonly rig: Rig;
  readonly terrain: Terrain;
  readonly pieces: Pieces;
  readonly mobs: Mobs;
  readonly particles: Particles;
  /** Whether the camera has been pointed at this world yet. */
  #framed = false;

  constructor(
    canvas: HTMLCanvasElement,
    readonly world: () => World,
  ) {
    this.stage = new Stage(canvas);
    this.rig = new Rig(this.stage);
    this.terrain = new Terrain(this.stage);
    this.pieces = new Pieces(this.stage, world);
    this.mobs = new Mobs(this.stage);
    this.particles = new Particles(this.stage);
    const resize = () => {
      this.stage.resize();
      this.rig.resize();
    };
    new ResizeObserver(resize).observe(canvas);
    resize();
  }

  /** The box round all that is drawn, in the scene. */
  get bounds(): THREE.Box3 {
    return this.terrain.bounds.clone().union(this.pieces.bounds);
  }

  /** The point of the world in the middle of the picture. */
  get centre(): Point {
    return this.stage.toWorld(this.rig.target);
  }

  marks(): Marks {
    return new Marks(this.stage, () => Math.max(1, this.rig.span / 36));
  }

  /** Draws the world anew. With `reframe`, the camera turns to it as soon as it has terrain. */
  reset(reframe: boolean, player?: Id): void {
    const world = this.world();
    world.events();
    const chunks = world.draw.chunks();
    const middle = chunks[chunks.length >> 1];
    const frames = (reframe || !this.#framed) && middle !== undefined;
    if (frames) this.stage.origin.set(middle[0] * CHUNK_SIZE, middle[1] * CHUNK_SIZE, 0);
    if (frames) this.terrain.clear();
    for (const part of [this.mobs, this.particles]) part.clear();
    this.pieces.reset();
    this.terrain.update(world);
    this.mobs.update(world, player);
    this.#framed = middle !== undefined;
    if (frames) this.frame();
  }

  /** Looks at the pieces, or at the middle of the terrain if there are none. */
  frame(): void {
    const built = !this.pieces.bounds.isEmpty();
    const box = built ? this.pieces.bounds : this.terrain.bounds;
    if (box.isEmpty()) return;
    const [x, y, z] = this.stage.toWorld(box.getCenter(new THREE.Vector3()));
    const ground = this.world().surfaces({ at: [Math.floor(x), Math.floor(y)] }).heights[0] ?? z;
    const { x: width, y: depth, z: height } = box.getSize(new THREE.Vector3());
    const bare = this.terrain.isSoft ? 110 : 1.6 * Math.max(width, depth, 1.5 * height);
    const span = built ? Math.max(26, 2.15 * Math.max(width, depth)) : bare;
    this.rig.look([x, y, ground + (built ? 1 : 0)], Math.min(span, 420), FIRST_LOOK);
  }

  /** Looks at some points of the world, from near enough to tell them apart. */
  lookAt(points: Point[]): void {
    const box = new THREE.Box3().setFromPoints(points.map((point) => this.stage.toScene(point)));
    const span = 26 + 2 * box.getSize(new THREE.Vector3()).length();
    this.rig.look(this.stage.toWorld(box.getCenter(new THREE.Vector3())), span);
  }

  /** Keeps an entity in the middle of the picture while it moves. */
  follow(id: Id): void {
    const at = this.mobs.moving(id);
    if (at) this.rig.look(this.stage.toWorld(at.clone().lerp(this.rig.target, 0.75)), this.rig.span);
  }

  /** Takes the world's events and shows them, with debris and dust if time `isRunning`. Gives them back. */
  absorb(player: Id | undefined, isRunning: boolean): WorldEvent[] {
    const world = this.world();
    const { events } = world.events();
    const changed = new Set<Id>();
    for (const event of events) {
      // Under load, to read a piece is a search, and one fall changes the stability of hundreds.
      if (event.event === "stability_changed") this.pieces.restate(event.piece, event.stability);
      else if ("piece" in event) changed.add(event.piece);
    }
    const has = (...names: WorldEvent["event"][]) => events.some(({ event }) => names.includes(event));
    const moved = has("terrain_changed", "unloaded");
    if (has("reset") || (moved && !this.#framed)) {
      this.reset(false, player);
      return events;
    }
    if (moved) this.terrain.update(world);
    if (changed.size > MANY) this.pieces.reset();
    else for (const id of changed) this.pieces.refresh(id);
    if (isRunning) for (const event of events.slice(0, MANY)) this.#decorate(event);
    this.mobs.update(world, player);
    return events;
  }

  /** Moves figures, debris and flames on. */
  advance(seconds: number): void {
    const share = Math.min(1, 150 / this.pieces.burning.size);
    for (const id of this.pieces.burning) {
      const piece = this.pieces.records.get(id);
      if (!piece) continue;
      const box = this.pieces.boxOf(piece).expandByScalar(0.15);
      this.particles.emit("flame", box, 7 * seconds * share);
      this.particles.emit("smoke", box, 1.1 * seconds * share);
    }
    for (const part of [this.pieces, this.mobs, this.particles]) part.advance(seconds);
  }

  render(): void {
    this.pieces.fitToCut();
    if (this.stage.dirty) this.stage.render(this.rig.camera, this.rig.target, this.rig.span);
  }

  /** Ends every fall and glide. While time stands still, what is drawn must be what is there. */
  rest(): void {
    for (const part of [this.pieces, this.mobs]) part.advance(Infinity);
  }

  /** What is drawn at a point of the canvas. */
  pick({ x, y }: { x: number; y: number }): Pick | undefined {
    return pick(this, this.rig.ray(x, y));
  }

  #decorate(event: WorldEvent): void {
    if (event.event === "collapsed" || event.event === "destroyed") {
      const blown = event.event === "destroyed" && event.cause !== "fire";
      this.pieces.drop(event.record, blown ? 2.5 : 0.6);
      this.particles.emit("dust", this.pieces.boxOf(event.record), blown ? 7 : 2);
    } else if (event.event === "damaged" && event.cause !== "fire" && event.cause !== "decay") {
      const piece = this.pieces.records.get(event.piece);
      if (!piece) return;
      const box = this.pieces.boxOf(piece);
      this.particles.emit("spark", box, 4);
      if (event.cause === "attack" && event.by !== null) this.mobs.strike(event.by, box.getCenter(new THREE.Vector3()));
    }
  }
}
