import * as THREE from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import type { Place, Point, Voxel, Walking, World } from "wallwalk";

import { empty, geometryOf, INK, paint, poseOf } from "./geometry";
import type { Stage } from "./stage";

type Ink = keyof typeof INK;

/** For each ink: where a mark is in view, where something hides it, and for a ghost. */
const PAINTS = new Map<Ink, Record<"front" | "behind" | "ghost", THREE.Material>>();

function paintsOf(ink: Ink) {
  const shaded = {
    transparent: true,
    opacity: 0.7,
    emissiveIntensity: 0.3,
    polygonOffset: true,
    polygonOffsetUnits: -8,
  };
  const paints = PAINTS.get(ink) ?? {
    front: paint(INK[ink], { opacity: 1 }),
    behind: paint(INK[ink], { opacity: 0.35, depthTest: false }),
    ghost: new THREE.MeshLambertMaterial({ ...shaded, color: INK[ink], emissive: INK[ink] }),
  };
  PAINTS.set(ink, paints);
  return paints;
}

/** A set of pins, lines and ghosts that are put up and taken down together. They show faintly through walls. */
export class Marks {
  readonly #group = new THREE.Group();

  constructor(
    readonly stage: Stage,
    /** How thick to draw, so that marks show from afar. */
    readonly scale: () => number,
  ) {
    stage.scene.add(this.#group);
  }

  clear(): this {
    this.stage.dirty ||= this.#group.children.length > 0;
    empty(this.#group);
    return this;
  }

  ball(at: Point, ink: Ink): void {
    this.#add(new THREE.SphereGeometry(0.17 * this.scale(), 12, 8), ink, this.stage.toScene(at));
  }

  /** A pointer that stands on the middle of a place's tile. */
  pin([x, y, height]: Place, ink: Ink): void {
    const cone = new THREE.ConeGeometry(0.22, 0.9, 12).rotateX(-Math.PI / 2).translate(0, 0, 0.5);
    const size = this.scale();
    this.#add(cone.scale(size, size, size), ink, this.stage.toScene([x + 0.5, y + 0.5, height]));
  }

  line(from: Point, to: Point, ink: Ink, thickness = 1): void {
    const [start, end] = [this.stage.toScene(from), this.stage.toScene(to)];
    const [length, radius] = [start.distanceTo(end), 0.05 * thickness * this.scale()];
    const rod = new THREE.CylinderGeometry(radius, radius, length, 6).translate(0, length / 2, 0).rotateX(Math.PI / 2);
    this.#add(rod.lookAt(end.sub(start)), ink, start);
  }

  path(world: World, steps: readonly Place[], walking: Walking, ink: Ink): void {
    const [first] = steps;
    if (!first) return;
    this.#add(geometryOf(world.draw.path({ steps, ...walking })), ink, this.stage.toScene([first[0], first[1], 0.05]));
  }

  /** A see-through box over a voxel and those within `reach` of it. */
  box([x, y, z]: Voxel, reach: number, ink: Ink): void {
    const side = 2 * reach + 1.02;
    this.#add(new THREE.BoxGeometry(side, side, side), ink, this.stage.toScene([x + 0.5, y + 0.5, z + 0.5]), "ghost");
  }

  ghosts(world: World, pieces: { kind: string; at: Voxel; turns: number }[], ink: Ink): void {
    const kinds = new Set(pieces.map(({ kind }) => kind));
    const shapes = new Map(Array.from(kinds, (kind) => [kind, geometryOf(world.draw.piece(kind))]));
    const placed = pieces.flatMap(
      (piece) => shapes.get(piece.kind)?.clone().applyMatrix4(poseOf(piece, this.stage.origin)) ?? [],
    );
    if (placed.length > 0) this.#add(mergeGeometries(placed), ink, new THREE.Vector3(), "ghost");
  }

  #add(geometry: THREE.BufferGeometry, ink: Ink, at: THREE.Vector3, front: "front" | "ghost" = "front"): void {
    for (const layer of ["behind", front] as const) {
      const mesh = new THREE.Mesh(geometry, paintsOf(ink)[layer]);
      mesh.position.copy(at);
      mesh.renderOrder = layer === "behind" ? 4 : 5;
      this.#group.add(mesh);
    }
    this.stage.dirty = true;
  }
}
