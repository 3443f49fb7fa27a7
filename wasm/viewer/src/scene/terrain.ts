import * as THREE from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { type Chunk, CHUNK_SIZE, type Draw, type Mesh, type World } from "wallwalk";

import { Blocks } from "./blocks";
import { empty, geometryOf } from "./geometry";
import { groundMaterial, hazed } from "./materials";
import type { Stage } from "./stage";

/** Chunks along one side of a block that is drawn in one call. */
const BLOCK = 4;
/** The most chunks that are drawn. Past it, those nearest the origin are. */
const MAX_CHUNKS = 33 * 33;
/** How many tiles from the water sand may lie. */
const SHORE = 3;
const NO_RIM = 1e8;
const PARTS = ["ground", "water", "lava", "clear", "cover"] as const;

type Parts = Record<(typeof PARTS)[number], THREE.BufferGeometry>;

/** The ground, and what else terrain is made of. */
export class Terrain {
  /** The box round all that is drawn, in the scene. */
  readonly bounds = new THREE.Box3();
  readonly blocks = new Blocks();
  readonly #disc = new THREE.Vector3();
  readonly #ground = groundMaterial();
  readonly #materials = {
    ground: hazed(this.#ground.material, this.#disc),
    water: hazed(
      new THREE.MeshPhongMaterial({ color: 0x3b93bd, transparent: true, opacity: 0.6, shininess: 70 }),
      this.#disc,
    ),
    lava: new THREE.MeshBasicMaterial({ color: 0xff6a1a }),
    clear: new THREE.MeshPhongMaterial({ color: 0xcfe8f5, transparent: true, opacity: 0.35, shininess: 90 }),
    cover: new THREE.MeshLambertMaterial({ color: 0x356b2f }),
  };
  readonly #chunks = new Map<string, { block: string; version: bigint; parts: Parts }>();
  readonly #blocks = new Map<string, THREE.Group>();

  constructor(readonly stage: Stage) {
    for (const part of PARTS) this.#materials[part].clippingPlanes = [stage.terrainCut];
  }

  set plain(plain: boolean) {
    this.#ground.plain.value = Number(plain);
  }

  get isSoft(): boolean {
    return this.#disc.z < NO_RIM;
  }

  /** Hides the square edge of generated ground in haze. A user's own terrain is shown to its last column. */
  soften(soft: boolean): void {
    const [centre, size] = [this.bounds.getCenter(new THREE.Vector3()), this.bounds.getSize(new THREE.Vector3())];
    this.#disc.set(centre.x, centre.y, soft ? size.x / 2 + 2 : NO_RIM);
  }

  clear(): void {
    const blocks = [...this.#blocks.keys()];
    this.#chunks.clear();
    this.blocks.colours.clear();
    for (const block of blocks) this.#merge(block);
    this.bounds.makeEmpty();
  }

  /** Meshes the chunks that have changed, and drops those that are gone. */
  update(world: World): void {
    const { x, y } = this.stage.origin;
    const distance = (chunk: Chunk) => Math.hypot(chunk[0] * CHUNK_SIZE - x, chunk[1] * CHUNK_SIZE - y);
    const nearest = world.draw.chunks().sort((a, b) => distance(a) - distance(b));
    const wanted = new Map(nearest.slice(0, MAX_CHUNKS).map((chunk) => [chunk.join(), chunk]));
    const changed = new Set<string>();
    for (const [key, { block }] of this.#chunks) {
      if (!wanted.has(key) && this.#chunks.delete(key)) changed.add(block);
    }
    const stale = [...wanted].flatMap(([key, chunk]) => {
      const version = world.draw.terrainVersion(chunk);
      return this.#chunks.get(key)?.version === version
        ? []
        : { key, chunk, version, meshes: world.draw.terrain(chunk) };
    });
    this.blocks.meet(stale.map(({ meshes }) => meshes.ground));
    for (const { key, chunk, version, meshes } of stale) {
      const block = chunk.map((index) => Math.floor(index / BLOCK)).join();
      this.#chunks.set(key, { block, version, parts: this.#place(meshes, chunk) });
      changed.add(block);
    }
    for (const block of changed) this.#merge(block);
    this.bounds.makeEmpty();
    for (const group of this.#blocks.values()) this.bounds.expandByObject(group);
  }

  #place(meshes: ReturnType<Draw["terrain"]>, chunk: Chunk): Parts {
    const corner = this.stage.toScene([chunk[0] * CHUNK_SIZE, chunk[1] * CHUNK_SIZE, 0]);
    const wet = new THREE.BufferAttribute(wetness(meshes.ground, meshes.water), 3);
    const placed = (mesh: Mesh) => geometryOf(mesh).translate(corner.x, corner.y, 0);
    const ground = placed(meshes.ground)
      .setAttribute("color", wet)
      .setAttribute("block", this.blocks.paint(meshes.ground));
    const { water, lava, clear, cover } = meshes;
    return { ground, water: placed(water), lava: placed(lava), clear: placed(clear), cover: placed(cover) };
  }

  #merge(block: string): void {
    const group = this.#blocks.get(block) ?? new THREE.Group();
    empty(group);
    const chunks = [...this.#chunks.values()].filter((chunk) => chunk.block === block);
    for (const part of PARTS) {
      const filled = chunks.map(({ parts }) => parts[part]).filter((geometry) => geometry.index?.count);
      if (filled.length === 0) continue;
      const mesh = new THREE.Mesh(mergeGeometries(filled), this.#materials[part]);
      mesh.receiveShadow = true;
      group.add(mesh);
    }
    if (chunks.length > 0) {
      this.#blocks.set(block, group);
      this.stage.scene.add(group);
    } else {
      this.#blocks.delete(block);
      group.removeFromParent();
    }
    this.stage.dirty = true;
  }
}

/** For each vertex of the ground, in its red: 0 on dry land, 0.4 at the water's edge and 1 in the deep. */
function wetness(ground: Mesh, water: Mesh): Float32Array {
  const side = CHUNK_SIZE + 8;
  const cell = (x = 0, y = 0) => (Math.round(y) + 4) * side + Math.round(x) + 4;
  const levels = new Float32Array(side * side).fill(-Infinity);
  const marked = levels.slice();
  for (let at = 0; at < water.positions.length; at += 3) {
    const [x = 0, y = 0, z = 0] = water.positions.subarray(at, at + 3);
    const middle = cell(x, y);
    if ((marked[middle] ?? z) >= z) continue;
    marked[middle] = z;
    for (let north = -SHORE; north <= SHORE; north++) {
      for (let near = middle + north * side - SHORE; near <= middle + north * side + SHORE; near++) {
        levels[near] = Math.max(levels[near] ?? z, z);
      }
    }
  }
  const wet = new Float32Array(ground.positions.length);
  for (let at = 0; at < wet.length; at += 3) {
    const level = levels[cell(ground.positions[at], ground.positions[at + 1])] ?? -Infinity;
    const depth = level - (ground.positions[at + 2] ?? 0);
    wet[at] = THREE.MathUtils.clamp(0.4 + depth * (depth > 0 ? 0.18 : 0.7), 0, 1);
  }
  return wet;
}
