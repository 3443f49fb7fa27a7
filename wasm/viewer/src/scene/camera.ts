import * as THREE from "three";
import { MapControls } from "three/addons/controls/MapControls.js";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { Point } from "wallwalk";

import type { Stage } from "./stage";

const FIELD_OF_VIEW = 36;
/** The metres that the picture's height covers, for each metre of distance. */
const SPREAD = 2 * Math.tan(THREE.MathUtils.degToRad(FIELD_OF_VIEW / 2));
const [NEAREST, FARTHEST] = [5, 900];
const MAP_HEIGHT = 400;
const UP = new THREE.Vector3(0, 0, 1);

/** An orbiting camera and a top-down one, which look at the same spot. */
export class Rig {
  readonly #orbit = new THREE.PerspectiveCamera(FIELD_OF_VIEW, 1, 1, 4000);
  readonly #map = new THREE.OrthographicCamera(-1, 1, 1, -1, 1, 4000);
  readonly #orbiting: OrbitControls;
  readonly #panning: MapControls;

  constructor(readonly stage: Stage) {
    this.#orbiting = new OrbitControls(this.#orbit, stage.canvas);
    Object.assign(this.#orbiting, { minDistance: NEAREST, maxDistance: FARTHEST, maxPolarAngle: 1.53 });
    this.#panning = new MapControls(this.#map, stage.canvas);
    Object.assign(this.#panning, { enabled: false, enableRotate: false, minZoom: 1 / FARTHEST, maxZoom: 1 / NEAREST });
    for (const controls of [this.#orbiting, this.#panning]) {
      Object.assign(controls, { screenSpacePanning: false, zoomToCursor: true });
      controls.addEventListener("change", () => (stage.dirty = true));
    }
  }

  get isMap(): boolean {
    return this.#panning.enabled;
  }

  set isMap(wanted: boolean) {
    const [target, span] = [this.target.clone(), this.span];
    [this.#panning.enabled, this.#orbiting.enabled] = [wanted, !wanted];
    this.#aim(target, span);
  }

  get camera(): THREE.PerspectiveCamera | THREE.OrthographicCamera {
    return this.isMap ? this.#map : this.#orbit;
  }

  get target(): THREE.Vector3 {
    return (this.isMap ? this.#panning : this.#orbiting).target;
  }

  /** How far off the view is, in metres. */
  get span(): number {
    return this.isMap ? 1 / this.#map.zoom : this.#orbiting.getDistance();
  }

  resize(): void {
    const aspect = this.stage.canvas.clientWidth / this.stage.canvas.clientHeight;
    // On a tall screen, the width is what must hold the scene.
    const half = SPREAD / 2 / Math.min(1, aspect * 1.2);
    Object.assign(this.#orbit, { aspect, fov: 2 * THREE.MathUtils.radToDeg(Math.atan(half)) });
    Object.assign(this.#map, { left: -half * aspect, right: half * aspect, top: half, bottom: -half });
    for (const camera of [this.#orbit, this.#map]) camera.updateProjectionMatrix();
  }

  /** Looks at a point of the world from `span` metres off, from the direction `from` if one is given. */
  look(at: Point, span: number, from?: Point): void {
    this.#aim(this.stage.toScene(at), span, from && new THREE.Vector3(...from));
  }

  /** Moves by parts of the picture, turns by radians, and multiplies the distance. */
  nudge({ right = 0, ahead = 0, turn = 0, zoom = 1 }): void {
    const from = this.#orbit.position.clone().sub(this.#orbiting.target).applyAxisAngle(UP, turn);
    this.#aim(this.target.clone().addScaledVector(this.across(right, ahead), this.span), this.span * zoom, from);
  }

  /** The level direction that goes so far to the right of the picture, and so far into it. */
  across(right: number, ahead: number): THREE.Vector3 {
    const forward = this.isMap
      ? new THREE.Vector3(0, 1, 0)
      : this.target.clone().sub(this.#orbit.position).setZ(0).normalize();
    return forward.clone().cross(UP).multiplyScalar(right).addScaledVector(forward, ahead);
  }

  /** The ray, in the scene, through a point of the canvas. */
  ray(x: number, y: number): THREE.Ray {
    const { clientWidth, clientHeight } = this.stage.canvas;
    const caster = new THREE.Raycaster();
    this.camera.updateMatrixWorld();
    caster.setFromCamera(new THREE.Vector2((2 * x) / clientWidth - 1, 1 - (2 * y) / clientHeight), this.camera);
    return caster.ray;
  }

  /** Where on the canvas a point of the world is drawn. */
  project(point: Point): { x: number; y: number } {
    this.camera.updateMatrixWorld();
    const { x, y } = this.stage.toScene(point).project(this.camera);
    return { x: ((x + 1) / 2) * this.stage.canvas.clientWidth, y: ((1 - y) / 2) * this.stage.canvas.clientHeight };
  }

  #aim(target: THREE.Vector3, wanted: number, from = this.#orbit.position.clone().sub(this.#orbiting.target)): void {
    const span = THREE.MathUtils.clamp(wanted, NEAREST, FARTHEST);
    this.#orbit.position.copy(target).addScaledVector(from.normalize(), span);
    // A hair to the south, which keeps north at the top.
    this.#map.position.set(target.x, target.y - 0.01, target.z + MAP_HEIGHT);
    this.#map.zoom = 1 / span;
    this.#map.updateProjectionMatrix();
    for (const controls of [this.#orbiting, this.#panning]) {
      controls.target.copy(target);
      controls.update();
    }
    this.stage.dirty = true;
  }
}
