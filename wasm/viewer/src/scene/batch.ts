import * as THREE from "three";

/** Copies of one geometry, drawn in one call. Each goes by a key, and can be changed or dropped at a constant cost. */
export class Batch<Key> {
  #mesh: THREE.InstancedMesh;
  readonly #slots = new Map<Key, number>();
  readonly #keys: Key[] = [];

  constructor(
    readonly parent: THREE.Object3D,
    readonly geometry: THREE.BufferGeometry,
    readonly material: THREE.Material,
  ) {
    this.#mesh = this.#make(64);
  }

  /** `look` is two numbers for the material's own use. */
  set(key: Key, pose: THREE.Matrix4, colour: THREE.Color, look: [number, number] = [0, 0]): void {
    const slot = this.#slots.get(key) ?? this.#keys.push(key) - 1;
    this.#slots.set(key, slot);
    if (slot === this.#mesh.instanceMatrix.count) this.#grow();
    this.#mesh.setMatrixAt(slot, pose);
    this.#mesh.setColorAt(slot, colour);
    this.geometry.getAttribute("look").setXY(slot, ...look);
    this.#changed();
  }

  delete(key: Key): void {
    const slot = this.#slots.get(key);
    if (slot === undefined) return;
    const last = this.#keys.pop() as Key;
    if (last !== key) {
      this.#keys[slot] = last;
      this.#slots.set(last, slot);
      for (const attribute of this.#attributes()) attribute.copyAt(slot, attribute, this.#keys.length);
    }
    this.#slots.delete(key);
    this.#changed();
  }

  dispose(): void {
    this.#mesh.removeFromParent().dispose();
    this.geometry.dispose();
  }

  #make(capacity: number): THREE.InstancedMesh {
    this.geometry.setAttribute("look", new THREE.InstancedBufferAttribute(new Float32Array(2 * capacity), 2));
    const mesh = new THREE.InstancedMesh(this.geometry, this.material, capacity);
    mesh.instanceColor = new THREE.InstancedBufferAttribute(new Float32Array(3 * capacity), 3);
    Object.assign(mesh, { count: 0, castShadow: true, receiveShadow: true, frustumCulled: false });
    this.parent.add(mesh);
    return mesh;
  }

  #grow(): void {
    const old = this.#attributes();
    this.dispose();
    this.#mesh = this.#make(2 * this.#mesh.instanceMatrix.count);
    this.#attributes().forEach((attribute, index) => attribute.set(old[index]?.array ?? []));
  }

  #changed(): void {
    this.#mesh.count = this.#keys.length;
    this.#mesh.visible = this.#keys.length > 0;
    for (const attribute of this.#attributes()) attribute.needsUpdate = true;
  }

  #attributes(): THREE.BufferAttribute[] {
    const { instanceMatrix, instanceColor } = this.#mesh;
    return [instanceMatrix, instanceColor, this.geometry.getAttribute("look")] as THREE.BufferAttribute[];
  }
}
