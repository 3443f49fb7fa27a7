import * as THREE from "three";
import type { Point } from "wallwalk";

THREE.Object3D.DEFAULT_UP.set(0, 0, 1);

/** Also the canvas's background, in style.css. */
const HAZE = 0xd3e2ea;
const TO_SUN = new THREE.Vector3(0.3, -0.72, 0.62).normalize();
const SHADOW_TEXELS = 2048;
/** Above every height that a world can have. */
const NO_CUT = 1e5;

/** The renderer, the light, and the link between the world's coordinates and the scene's. */
export class Stage {
  readonly renderer: THREE.WebGLRenderer;
  readonly scene = new THREE.Scene();
  /** The world's point at the scene's zero. A GPU's floats are too coarse for a world 8,000 km wide. */
  readonly origin = new THREE.Vector3();
  /** What the height slider cuts pieces with, and terrain. */
  readonly cut = new THREE.Plane(new THREE.Vector3(0, 0, -1), NO_CUT);
  readonly terrainCut = this.cut.clone();
  /** Set by whatever changes the picture. */
  dirty = true;
  readonly #sun = new THREE.DirectionalLight(0xffefd2, 2.9);
  readonly #fog = new THREE.Fog(HAZE);

  constructor(readonly canvas: HTMLCanvasElement) {
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true, alpha: true });
    this.renderer.localClippingEnabled = true;
    this.renderer.shadowMap.enabled = true;
    this.scene.fog = this.#fog;
    this.#sun.castShadow = true;
    this.#sun.shadow.mapSize.setScalar(SHADOW_TEXELS);
    this.#sun.shadow.radius = 2;
    this.scene.add(this.#sun, this.#sun.target, new THREE.HemisphereLight(0xcfe0ff, 0xa39878, 1.55));
  }

  /** The height above which pieces are cut away, if any are. */
  get cutHeight(): number | undefined {
    return this.cut.constant === NO_CUT ? undefined : this.cut.constant;
  }

  /** Whether terrain is cut away there too, to show caves. */
  get cutsTerrain(): boolean {
    return this.terrainCut.constant !== NO_CUT;
  }

  cutAt(height: number | undefined, terrainToo: boolean): void {
    this.cut.constant = height ?? NO_CUT;
    this.terrainCut.constant = terrainToo ? this.cut.constant : NO_CUT;
    this.dirty = true;
  }

  toScene([x, y, z]: Point, into = new THREE.Vector3()): THREE.Vector3 {
    return into.set(x - this.origin.x, y - this.origin.y, z);
  }

  toWorld({ x, y, z }: THREE.Vector3): Point {
    return [x + this.origin.x, y + this.origin.y, z];
  }

  resize(): void {
    this.renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.renderer.setSize(this.canvas.clientWidth, this.canvas.clientHeight, false);
    this.dirty = true;
  }

  /** Draws what `camera` sees. Shadows and haze are fitted to `span` metres round `target`. */
  render(camera: THREE.Camera, target: THREE.Vector3, span: number): void {
    const reach = 16 * Math.ceil(THREE.MathUtils.clamp(span * 0.85, 24, 240) / 16);
    const { shadow } = this.#sun;
    Object.assign(shadow.camera, { left: -reach, right: reach, top: reach, bottom: -reach, near: 1, far: 800 });
    shadow.camera.updateProjectionMatrix();
    shadow.normalBias = (2.5 * reach) / SHADOW_TEXELS;
    shadow.bias = -0.00012;
    // In whole steps, so that shadows do not crawl as the view moves.
    this.#sun.target.position.copy(target).divideScalar(8).round().multiplyScalar(8);
    this.#sun.position.copy(this.#sun.target.position).addScaledVector(TO_SUN, 400);
    const distance = camera.position.distanceTo(target);
    [this.#fog.near, this.#fog.far] = [distance, distance * 1.6 + 380];
    this.renderer.render(this.scene, camera);
    this.dirty = false;
  }
}
