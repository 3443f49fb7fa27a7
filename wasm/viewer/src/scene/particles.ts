import * as THREE from "three";

import type { Stage } from "./stage";

const CAPACITY = 2500;

/** How one sort of particle lives: its colour and opacity from birth to death, and its size in metres. */
const SORTS = {
  flame: { life: 0.9, rise: 3, spread: 0.3, size: [2.4, 0.9], from: [1, 0.8, 0.25, 0.8], to: [0.95, 0.2, 0.02, 0.2] },
  smoke: { life: 5, rise: 3.4, spread: 0.45, size: [1.6, 7], from: [0.14, 0.13, 0.13, 0.42], to: [0.6, 0.6, 0.62, 0] },
  dust: {
    life: 1.1,
    rise: 0.4,
    spread: 1.6,
    size: [0.9, 2.8],
    from: [0.8, 0.75, 0.66, 0.55],
    to: [0.85, 0.82, 0.76, 0],
  },
  spark: { life: 0.35, rise: 1.5, spread: 5, size: [0.3, 0.1], from: [1, 0.97, 0.75, 1], to: [1, 0.6, 0.1, 0.6] },
} as const;

interface Particle {
  sort: (typeof SORTS)[keyof typeof SORTS];
  at: THREE.Vector3;
  velocity: THREE.Vector3;
  /** From 0 to 1. */
  age: number;
}

/** Flames, smoke and dust, in one draw call. They are decoration: no rule reads them. */
export class Particles {
  #alive: Particle[] = [];
  readonly #spots = new THREE.BufferAttribute(new Float32Array(3 * CAPACITY), 3);
  readonly #tints = new THREE.BufferAttribute(new Float32Array(4 * CAPACITY), 4);
  readonly #sizes = new THREE.BufferAttribute(new Float32Array(CAPACITY), 1);
  readonly #geometry = new THREE.BufferGeometry();
  /** Made invisible while a layer's colours must be read. */
  readonly group = new THREE.Group();
  readonly #uniforms = { pixels: { value: 1 }, cut: { value: 0 } };

  constructor(readonly stage: Stage) {
    this.#geometry.setAttribute("position", this.#spots).setAttribute("tint", this.#tints);
    this.#geometry.setAttribute("size", this.#sizes).setDrawRange(0, 0);
    const material = new THREE.ShaderMaterial({
      uniforms: this.#uniforms,
      transparent: true,
      depthWrite: false,
      vertexShader: /* glsl */ `
        uniform float pixels, cut;
        attribute vec4 tint;
        attribute float size;
        varying vec4 vTint;
        void main() {
          vTint = position.z > cut ? vec4(0.0) : tint;
          gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
          gl_PointSize = size * 0.5 * pixels * projectionMatrix[1][1] / gl_Position.w;
        }`,
      fragmentShader: /* glsl */ `
        varying vec4 vTint;
        void main() {
          // What is red and not blue is a flame, and tapers upward.
          vec2 at = gl_PointCoord - 0.5;
          at.x *= 1.0 + step(0.5, vTint.r - vTint.b) * (1.3 - 2.2 * at.y);
          gl_FragColor = vec4(vTint.rgb, vTint.a * (1.0 - smoothstep(0.1, 0.5, length(at))));
        }`,
    });
    const points = Object.assign(new THREE.Points(this.#geometry, material), { frustumCulled: false, renderOrder: 3 });
    points.onBeforeRender = () => {
      [this.#uniforms.pixels.value, this.#uniforms.cut.value] = [stage.canvas.height, stage.cut.constant];
    };
    stage.scene.add(this.group.add(points));
  }

  /** Lets off particles at random points of a box. A `count` of 0.3 gives one three times in ten. */
  emit(name: keyof typeof SORTS, box: THREE.Box3, count: number): void {
    const sort = SORTS[name];
    for (let left = count - Math.random(); left > 0 && this.#alive.length < CAPACITY; left--) {
      const at = box.getSize(new THREE.Vector3()).multiply(new THREE.Vector3().random()).add(box.min);
      const velocity = new THREE.Vector3().randomDirection().multiplyScalar(sort.spread);
      // A breeze from the west.
      this.#alive.push({ sort, at, velocity: velocity.add({ x: 0.35 * sort.rise, y: 0, z: sort.rise }), age: 0 });
    }
  }

  clear(): void {
    this.#alive = [];
    this.#geometry.setDrawRange(0, 0);
  }

  advance(seconds: number): void {
    if (this.#alive.length === 0) return;
    this.#alive = this.#alive.filter((particle) => (particle.age += seconds / particle.sort.life) < 1);
    this.#alive.forEach(({ sort, at, velocity, age }, index) => {
      const between = (from: number, to: number) => from + (to - from) * age;
      at.addScaledVector(velocity, seconds);
      this.#spots.setXYZ(index, at.x, at.y, at.z);
      this.#sizes.setX(index, between(sort.size[0], sort.size[1]));
      for (const part of [0, 1, 2, 3] as const)
        this.#tints.setComponent(index, part, between(sort.from[part], sort.to[part]));
    });
    for (const attribute of [this.#spots, this.#tints, this.#sizes]) attribute.needsUpdate = true;
    this.#geometry.setDrawRange(0, this.#alive.length);
    this.stage.dirty = true;
  }
}
