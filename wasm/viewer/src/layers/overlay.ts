import * as THREE from "three";
import type { Mesh, Point, Tile } from "wallwalk";

import { empty, geometryOf, paint } from "../scene/geometry";
import type { Marks } from "../scene/marks";
import type { View } from "../scene/view";

/** Smooth ground rises above a column's own height on its uphill side. */
const LIFT = 0.07;

/** What a layer lays over the world. */
export class Overlay {
  readonly marks: Marks;
  readonly #group = new THREE.Group();
  readonly #paints = new Map<string, THREE.Material>();

  constructor(readonly view: View) {
    this.marks = view.marks();
    view.stage.scene.add(this.#group);
  }

  clear(): void {
    empty(this.#group);
    this.marks.clear();
    this.view.stage.dirty = true;
  }

  /** One of core's meshes, which is relative to a tile. What `isOfTerrain` is cut away only when terrain is. */
  mesh(mesh: Mesh, [x, y]: Tile, colour: string, opacity: number, isOfTerrain: boolean): void {
    const drawn = new THREE.Mesh(geometryOf(mesh), this.#paint(colour, opacity, isOfTerrain));
    this.view.stage.toScene([x, y, LIFT], drawn.position);
    this.#add(drawn);
  }

  /** A level square at each point, moved up by `rise`. */
  squares(points: Point[], rise: number, colour: string, opacity: number): void {
    const square = new THREE.PlaneGeometry(0.9, 0.9).translate(0, 0, rise + LIFT);
    const drawn = new THREE.InstancedMesh(square, this.#paint(colour, opacity, false), points.length);
    const [pose, at] = [new THREE.Matrix4(), new THREE.Vector3()];
    points.forEach((point, index) => drawn.setMatrixAt(index, pose.setPosition(this.view.stage.toScene(point, at))));
    this.#add(drawn);
  }

  #add(drawn: THREE.Mesh): void {
    this.#group.add(Object.assign(drawn, { frustumCulled: false, renderOrder: -1 }));
  }

  #paint(colour: string, opacity: number, isOfTerrain: boolean): THREE.Material {
    const [key, { cut, terrainCut }] = [[colour, opacity, isOfTerrain].join(), this.view.stage];
    const material =
      this.#paints.get(key) ?? paint(colour, { opacity, clippingPlanes: [isOfTerrain ? terrainCut : cut] });
    this.#paints.set(key, material);
    return material;
  }
}
