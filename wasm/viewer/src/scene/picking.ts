import * as THREE from "three";
import type { Hit, Point } from "wallwalk";

import type { View } from "./view";

/** Further than any drawn face is from the cells that it stands for. */
const PROBE = 0.3;
const AXES = [0, 1, 2].flatMap((axis) => [1, -1].map((sign) => new THREE.Vector3().setComponent(axis, sign)));

/** What is under the pointer, and a ray of core's that meets it from close by. */
export interface Pick extends Hit {
  from: Point;
  toward: Point;
}

/** What a ray in the scene meets, passing over whatever the height slider has cut away. */
export function pick(view: View, ray: THREE.Ray): Pick | undefined {
  const box = view.bounds.expandByVector(new THREE.Vector3(-0.01, -0.01, 2));
  const { cutHeight, cutsTerrain } = view.stage;
  const whole = cast(view, ray, box);
  const isCutAway = whole && cutHeight !== undefined && whole.point[2] > cutHeight;
  if (!isCutAway || (whole.piece === null && !cutsTerrain)) return whole;
  box.max.z = cutHeight;
  return cast(view, ray, box);
}

function cast(view: View, ray: THREE.Ray, box: THREE.Box3): Pick | undefined {
  const start = box.containsPoint(ray.origin) ? ray.origin : ray.intersectBox(box, new THREE.Vector3());
  const back = new THREE.Ray(ray.at(5000, new THREE.Vector3()), ray.direction.clone().negate());
  const end = back.intersectBox(box, new THREE.Vector3());
  if (!start || !end || box.isEmpty()) return undefined;
  const hit = between(view, start, end);

  // To the rules a wall has no thickness and an open door no leaf, so their ray can pass what is drawn.
  const drawn = view.pieces.met(new THREE.Ray(start, ray.direction), hit?.distance ?? Infinity);
  if (!drawn || drawn.piece === hit?.piece) return hit;
  const { piece, inside } = drawn;
  const probes = AXES.map((axis) =>
    between(view, inside.clone().addScaledVector(axis, -0.01), inside.clone().addScaledVector(axis, PROBE)),
  );
  const point = view.stage.toWorld(inside);
  const voxel = view.stage.toWorld(inside.clone().floor());
  const leaf = { hit: true, piece, point, outside: point, voxel, face: null, distance: 0 } as const;
  return probes.find((probe) => probe?.piece === piece) ?? { ...leaf, from: point, toward: [0, 0, -1] };
}

function between({ stage, world }: View, start: THREE.Vector3, end: THREE.Vector3): Pick | undefined {
  const hit = world().raycast({ from: stage.toWorld(start), to: stage.toWorld(end), stop_at: "any" });
  if (!hit.hit) return undefined;
  const toward = end.clone().sub(start).normalize();
  const near = start.clone().addScaledVector(toward, Math.max(0, hit.distance - 4));
  return { ...hit, from: stage.toWorld(near), toward: toward.toArray() };
}
