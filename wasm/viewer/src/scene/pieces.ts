import * as THREE from "three";
import { type Id, isPredicted, materialColour, type Piece, type World } from "wallwalk";

import { Batch } from "./batch";
import { colourOf, geometryOf, poseOf } from "./geometry";
import { PATTERNS, pieceMaterial } from "./materials";
import type { Stage } from "./stage";

/** The most pieces that are shown falling at once. */
const MAX_DEBRIS = 600;
const FALL_SECONDS = 1.5;
/** A point this far under a piece's face is inside it, however core rounds. */
const SKIN = 0.02;
const CHARRED = new THREE.Color(0x241c18);
const UNFINISHED = new THREE.Color(0xfff3d6);
const UNCONFIRMED = new THREE.Color(0xbfe6ff);

/** A layer's colour for a piece. */
export type Tint = (piece: Piece) => THREE.Color;

interface Debris {
  piece: Piece;
  age: number;
  axis: THREE.Vector3;
  /** Metres a second sideways. */
  drift: number;
}

/** Every piece, drawn with one call for each kind. */
export class Pieces {
  readonly records = new Map<Id, Piece>();
  readonly burning = new Set<Id>();
  /** The box round every piece that has been shown, in the scene. */
  readonly bounds = new THREE.Box3();
  /** The box round each piece as it is drawn. */
  readonly #boxes = new Map<Id, THREE.Box3>();
  readonly #look;
  readonly #batches = new Map<string, Batch<Id | Debris>>();
  readonly #colours = new Map<string, THREE.Color>();
  readonly #debris = new Set<Debris>();
  readonly #highlights = new Map<Id, THREE.Color>();
  #tint: Tint | undefined;

  constructor(
    readonly stage: Stage,
    readonly world: () => World,
  ) {
    this.#look = pieceMaterial(stage.cut);
  }

  /** Colours the pieces by a layer, or by their material. `glassy` lets what is beneath them show. */
  style(tint: Tint | undefined, glassy: boolean): void {
    this.#tint = tint;
    this.#look.plain.value = Number(tint !== undefined);
    const opacity = glassy ? 0.13 : 1;
    Object.assign(this.#look.material, { transparent: glassy, opacity, depthWrite: !glassy, needsUpdate: true });
    for (const piece of this.records.values()) this.#draw(piece);
  }

  /** Draws the pieces' insides only while they are cut open: else those show through as specks along the seams. */
  fitToCut(): void {
    const { material } = this.#look;
    const side = this.stage.cutHeight === undefined || material.transparent ? THREE.FrontSide : THREE.DoubleSide;
    if (material.side !== side) Object.assign(material, { side, needsUpdate: true });
  }

  /** Reads every piece anew. */
  reset(): void {
    for (const batch of this.#batches.values()) batch.dispose();
    for (const held of [this.#batches, this.records, this.#boxes, this.burning, this.#debris, this.#highlights])
      held.clear();
    this.bounds.makeEmpty();
    for (const piece of this.world().pieces({ records: true }).records ?? []) this.#put(piece);
    this.stage.dirty = true;
  }

  /** Reads one piece anew. */
  refresh(id: Id): void {
    const piece = this.world().piece({ piece: id });
    const before = this.records.get(id);
    if (before && (!piece.standing || piece.kind !== before.kind)) {
      this.#batch(before.kind).delete(id);
      for (const held of [this.records, this.#boxes, this.burning]) held.delete(id);
      this.stage.dirty = true;
    }
    if (piece.standing) this.#put(piece);
  }

  restate(id: Id, stability: number): void {
    const piece = this.records.get(id);
    if (piece) this.#put({ ...piece, stability });
  }

  /** Shows a piece that is gone tumbling down. */
  drop(piece: Piece, drift: number): void {
    if (this.#debris.size === MAX_DEBRIS) return;
    const debris = { piece, age: 0, drift, axis: new THREE.Vector3().randomDirection().setZ(0).normalize() };
    this.#debris.add(debris);
    this.#tumble(debris);
  }

  advance(seconds: number): void {
    for (const debris of this.#debris) {
      debris.age += seconds;
      if (debris.age < FALL_SECONDS) this.#tumble(debris);
      else if (this.#debris.delete(debris)) this.#batch(debris.piece.kind).delete(debris);
      this.stage.dirty = true;
    }
  }

  /** Lights up these pieces, and no others. */
  highlight(wanted: Map<Id, THREE.Color>): void {
    const changed = [...this.#highlights.keys(), ...wanted.keys()];
    const differs = changed.filter((id) => this.#highlights.get(id) !== wanted.get(id));
    this.#highlights.clear();
    for (const [id, colour] of wanted) this.#highlights.set(id, colour);
    for (const piece of differs.map((id) => this.records.get(id))) if (piece) this.#draw(piece);
  }

  /** The box round a piece, in the scene. */
  boxOf(piece: Piece): THREE.Box3 {
    return this.#extent(piece.kind).clone().applyMatrix4(poseOf(piece, this.stage.origin));
  }

  /** The piece whose drawn shape a ray meets first within `reach`, and a point just inside it there. */
  met(ray: THREE.Ray, reach: number): { piece: Id; distance: number; inside: THREE.Vector3 } | undefined {
    const caster = new THREE.Raycaster(ray.origin, ray.direction, 0, reach);
    let met;
    for (const [id, box] of this.#boxes) {
      const piece = ray.intersectsBox(box) && this.records.get(id);
      if (!piece) continue;
      const shape = new THREE.Mesh(this.#batch(piece.kind).geometry, this.#look.material);
      shape.matrixWorld = this.#pose(piece);
      const [hit] = caster.intersectObject(shape);
      if (!hit) continue;
      caster.far = hit.distance;
      const inside = box
        .clone()
        .expandByScalar(-SKIN)
        .clampPoint(ray.at(hit.distance + SKIN, hit.point), hit.point);
      met = { piece: id, distance: hit.distance, inside };
    }
    return met;
  }

  #put(piece: Piece): void {
    const box = this.#extent(piece.kind).clone().applyMatrix4(this.#pose(piece));
    this.bounds.union(box);
    this.#boxes.set(piece.id, box);
    this.records.set(piece.id, piece);
    if (piece.burning) this.burning.add(piece.id);
    else this.burning.delete(piece.id);
    this.#draw(piece);
  }

  #pose(piece: Piece): THREE.Matrix4 {
    const pose = poseOf(piece, this.stage.origin);
    return piece.open ? pose.multiply(this.#swung(piece.kind)) : pose;
  }

  #draw(piece: Piece): void {
    const pose = this.#pose(piece);
    const colour = this.#colour(piece);
    const highlight = this.#highlights.get(piece.id);
    this.#show(piece.id, piece, pose, highlight ? colour.lerp(highlight, 0.7) : colour);
  }

  #tumble(debris: Debris): void {
    const { piece, age, axis, drift } = debris;
    const pose = poseOf(piece, this.stage.origin);
    const centre = this.boxOf(piece).getCenter(new THREE.Vector3());
    const size = Math.min(1, 3 * (1 - age / FALL_SECONDS));
    const moved = new THREE.Vector3(axis.y * drift * age, -axis.x * drift * age, (drift * 0.6 - 7 * age) * age);
    const spin = new THREE.Quaternion().setFromAxisAngle(axis, age * (0.9 + drift * 0.5));
    pose.premultiply(new THREE.Matrix4().makeTranslation(centre.clone().negate()));
    pose.premultiply(new THREE.Matrix4().compose(centre.add(moved), spin, new THREE.Vector3().setScalar(size)));
    this.#show(debris, piece, pose, this.#colour({ ...piece, hp: Math.max(piece.hp, piece.full_hp / 2) }));
  }

  #show(key: Id | Debris, piece: Piece, pose: THREE.Matrix4, colour: THREE.Color): void {
    const glow = Number(piece.burning && !this.#tint);
    this.#batch(piece.kind).set(key, pose, colour, [PATTERNS.get(piece.material.toLowerCase()) ?? 0, glow]);
    this.stage.dirty = true;
  }

  #colour(piece: Piece): THREE.Color {
    if (this.#tint) return this.#tint(piece).clone();
    const base = this.#colours.get(piece.material) ?? colourOf(materialColour(piece.material));
    this.#colours.set(piece.material, base);
    // A little unevenness, and darker doors, tell one piece from the next.
    const uneven = 0.9 + 0.16 * Math.abs(Math.sin(piece.at[0] * 12.9 + piece.at[1] * 78.2 + piece.at[2] * 37.7));
    const colour = base.clone().multiplyScalar(uneven * (piece.open === undefined ? 1 : 0.5));
    if (isPredicted(piece.id)) return colour.lerp(UNCONFIRMED, 0.6);
    if (piece.ticks_left !== undefined) return colour.lerp(UNFINISHED, 0.8 - (0.5 * piece.hp) / piece.full_hp);
    return colour.lerp(CHARRED, 0.8 * (1 - piece.hp / piece.full_hp));
  }

  /** A door swings about its upright edge, and a hatch about its level one. */
  #swung(kind: string): THREE.Matrix4 {
    const { min, max } = this.#extent(kind);
    const isHatch = max.z - min.z < Math.min(max.x - min.x, max.y - min.y);
    const hinge = new THREE.Vector3(max.x, min.y, isHatch ? max.z : 0);
    const turn = new THREE.Matrix4().makeRotationAxis(new THREE.Vector3(0, Number(isHatch), Number(!isHatch)), 1.45);
    const back = new THREE.Matrix4().makeTranslation(hinge.clone().negate());
    return new THREE.Matrix4().makeTranslation(hinge).multiply(turn).multiply(back);
  }

  #extent(kind: string): THREE.Box3 {
    const { geometry } = this.#batch(kind);
    return (geometry.boundingBox ??= new THREE.Box3().setFromArray(geometry.getAttribute("position").array));
  }

  #batch(kind: string): Batch<Id | Debris> {
    let batch = this.#batches.get(kind);
    if (!batch) {
      batch = new Batch(this.stage.scene, geometryOf(this.world().draw.piece(kind)), this.#look.material);
      this.#batches.set(kind, batch);
    }
    return batch;
  }
}
