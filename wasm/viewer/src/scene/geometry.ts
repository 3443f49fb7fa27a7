import * as THREE from "three";
import type { Colour, Mesh, Piece } from "wallwalk";

export function geometryOf({ positions, normals, indices }: Mesh): THREE.BufferGeometry {
  return new THREE.BufferGeometry()
    .setAttribute("position", new THREE.BufferAttribute(positions, 3))
    .setAttribute("normal", new THREE.BufferAttribute(normals, 3))
    .setIndex(new THREE.BufferAttribute(indices, 1));
}

export function colourOf(colour: Colour): THREE.Color {
  return new THREE.Color().setRGB(...colour, THREE.SRGBColorSpace);
}

/** Where a kind's mesh goes for a piece, in a scene whose zero is at `origin`. */
export function poseOf({ at, turns }: Pick<Piece, "at" | "turns">, origin: THREE.Vector3): THREE.Matrix4 {
  const pose = new THREE.Matrix4().makeRotationZ((-turns * Math.PI) / 2);
  return pose.setPosition(at[0] + 0.5 - origin.x, at[1] + 0.5 - origin.y, at[2]);
}

/** Empties a group, and frees its meshes' geometry. Materials are shared, and stay. */
export function empty(group: THREE.Object3D): void {
  group.traverse((child) => {
    if (child instanceof THREE.InstancedMesh) child.dispose();
    if (child instanceof THREE.Mesh) (child.geometry as THREE.BufferGeometry).dispose();
  });
  group.clear();
}

/** A flat colour that lies just in front of whatever it is drawn on. */
export function paint(color: THREE.ColorRepresentation, more: THREE.MeshBasicMaterialParameters = {}) {
  const over = { polygonOffset: true, polygonOffsetFactor: -2, polygonOffsetUnits: -4 };
  const plain = { toneMapped: false, fog: false, side: THREE.DoubleSide, forceSinglePass: true };
  const seeThrough = more.opacity === undefined ? {} : { transparent: true, depthWrite: false };
  return new THREE.MeshBasicMaterial({ color, ...over, ...plain, ...seeThrough, ...more });
}

/** Colours from the Okabe-Ito set, which colour-blind people can tell apart. */
export const INK = {
  orange: "#e69f00",
  sky: "#56b4e9",
  green: "#009e73",
  yellow: "#f0e442",
  blue: "#0072b2",
  red: "#d55e00",
  purple: "#cc79a7",
  white: "#ffffff",
  dark: "#1c2430",
};
