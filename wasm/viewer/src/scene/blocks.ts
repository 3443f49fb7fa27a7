import * as THREE from "three";
import type { TerrainMesh } from "wallwalk";

/** The id of ground that was given none. It is drawn as grass, rock and sand, by its slope and the water. */
const PLAIN = 2;
/** Earth colours that can be told apart. A game's ids mean nothing here, so the commonest gets the first. */
const EARTH = [0x6c9147, 0x9a7b52, 0x8d8d8a, 0xcbb87f, 0x41703f, 0xa8623f, 0x5f6b7a, 0xa9b25c, 0x6b4f3d, 0xd5d2c6];

/** The colour of each block id in the ground that is drawn. */
export class Blocks {
  readonly colours = new Map<number, THREE.Color>();

  /** Gives a colour to each new id in these meshes. */
  meet(meshes: TerrainMesh[]): void {
    const counts = new Map<number, number>();
    for (const { ids } of meshes) {
      for (const id of ids) if (id !== PLAIN && !this.colours.has(id)) counts.set(id, (counts.get(id) ?? 0) + 1);
    }
    for (const [id] of [...counts].sort((a, b) => b[1] - a[1])) {
      const { size } = this.colours;
      const earth = EARTH[size];
      const colour = new THREE.Color(earth ?? 0);
      this.colours.set(id, earth ? colour : colour.setHSL((size * 0.618) % 1, 0.3, 0.5, THREE.SRGBColorSpace));
    }
  }

  /** For each vertex, its id's colour and 1, or zeros for plain ground. */
  paint({ ids }: TerrainMesh): THREE.BufferAttribute {
    const painted = new THREE.BufferAttribute(new Uint8Array(4 * ids.length), 4, true);
    ids.forEach((id, index) => {
      const colour = this.colours.get(id);
      if (colour) painted.setXYZW(index, colour.r, colour.g, colour.b, 1);
    });
    return painted;
  }
}
