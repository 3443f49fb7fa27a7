import * as THREE from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import type { Id, World } from "wallwalk";

import { Batch } from "./batch";
import { INK, paint } from "./geometry";
import type { Stage } from "./stage";

/** How each sort of entity is drawn, and what the legend says of it. */
export const ROLES = {
  breacher: { colour: INK.red, label: "Breachers break in" },
  climber: { colour: INK.yellow, label: "Climbers take ladders" },
  ogre: { colour: INK.purple, label: "Ogres are 2 tiles wide" },
  defender: { colour: INK.blue, label: "Defenders chase and shoot" },
  you: { colour: INK.white, label: "You" },
  other: { colour: INK.orange, label: "Mobs and other players" },
};

interface Mob {
  at: THREE.Vector3;
  goal: THREE.Vector3;
  size: THREE.Vector3;
  colour: THREE.Color;
  heading: number;
  /** Seconds left of a blow. */
  blow: number;
}

/** Entities, as figures that glide from place to place. */
export class Mobs {
  readonly #mobs = new Map<Id, Mob>();
  readonly #batch: Batch<Id>;
  /** The player's outline, where something hides it. */
  readonly #hidden = new THREE.Mesh(figure(), paint(INK.white, { opacity: 0.5, depthFunc: THREE.GreaterDepth }));
  #player: Id | undefined;

  constructor(readonly stage: Stage) {
    const material = new THREE.MeshLambertMaterial({ vertexColors: true, clippingPlanes: [stage.cut] });
    this.#batch = new Batch(stage.scene, figure(), material);
    stage.scene.add(Object.assign(this.#hidden, { visible: false, matrixAutoUpdate: false }));
  }

  /** Where an entity is drawn, in the scene, if it is on the move. */
  moving(id: Id): THREE.Vector3 | undefined {
    const mob = this.#mobs.get(id);
    return mob && mob.at.distanceTo(mob.goal) > 0.02 ? mob.at : undefined;
  }

  clear(): void {
    for (const id of this.#mobs.keys()) this.#batch.delete(id);
    this.#mobs.clear();
  }

  /** Reads where every entity is. */
  update(world: World, player?: Id): void {
    const gone = new Set(this.#mobs.keys());
    this.#player = player;
    for (const { id, at, feet, width, height, role } of world.draw.figures()) {
      gone.delete(id);
      const goal = this.stage.toScene(feet ?? [at[0] + width / 2, at[1] + width / 2, at[2]]);
      const colour = new THREE.Color(ROLES[id === player ? "you" : (role ?? "other")].colour);
      const mob = this.#mobs.get(id);
      if (mob && mob.at.distanceTo(goal) < 12) {
        Object.assign(mob, { goal, colour });
      } else {
        const size = new THREE.Vector3(width, width, height / 2);
        const arrived = { at: goal.clone(), goal, size, colour, heading: Math.PI / 2, blow: 0 };
        this.#mobs.set(id, arrived);
        this.#draw(id, arrived);
      }
    }
    for (const id of gone) {
      this.#mobs.delete(id);
      this.#batch.delete(id);
      this.stage.dirty = true;
    }
    this.#hidden.visible = player !== undefined && this.#mobs.has(player);
  }

  /** Shows a mob hitting at a point of the scene. */
  strike(id: Id, point: THREE.Vector3): void {
    const mob = this.#mobs.get(id);
    if (mob) Object.assign(mob, { blow: 0.3, heading: Math.atan2(point.y - mob.at.y, point.x - mob.at.x) });
  }

  advance(seconds: number): void {
    for (const [id, mob] of this.#mobs) {
      const way = mob.goal.clone().sub(mob.at);
      if (way.lengthSq() < 1e-4 && mob.blow === 0) continue;
      if (Math.hypot(way.x, way.y) > 0.2) mob.heading = Math.atan2(way.y, way.x);
      mob.at.addScaledVector(way, 1 - Math.exp(-10 * seconds));
      mob.blow = Math.max(0, mob.blow - seconds);
      this.#draw(id, mob);
    }
  }

  #draw(id: Id, { at, heading, blow, size, colour }: Mob): void {
    const lean = new THREE.Euler(0, 0.5 * Math.sin((blow / 0.3) * Math.PI), heading, "ZYX");
    const pose = new THREE.Matrix4().compose(at, new THREE.Quaternion().setFromEuler(lean), size);
    this.#batch.set(id, pose, colour);
    if (id === this.#player) this.#hidden.matrix.copy(pose);
    this.stage.dirty = true;
  }
}

/** A figure 2 m tall that faces east: a tunic, a head, a dark visor and a spear. */
function figure(): THREE.BufferGeometry {
  const shaded = (shape: THREE.BufferGeometry, shade: number) => {
    const shades = new Float32Array(3 * shape.getAttribute("position").count).fill(shade);
    return shape.setAttribute("color", new THREE.BufferAttribute(shades, 3));
  };
  const upright = Math.PI / 2;
  return mergeGeometries([
    shaded(new THREE.CylinderGeometry(0.24, 0.42, 1.3, 8).rotateX(upright).translate(0, 0, 0.65), 1),
    shaded(new THREE.SphereGeometry(0.29, 8, 6).rotateX(upright).translate(0, 0, 1.56), 1.35),
    shaded(new THREE.BoxGeometry(0.2, 0.4, 0.1).translate(0.2, 0, 1.58), 0.03),
    shaded(new THREE.BoxGeometry(0.06, 0.06, 1.9).rotateY(0.2).translate(0.26, -0.4, 1.05), 0.12),
  ]);
}
