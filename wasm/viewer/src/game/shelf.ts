import { createStore, get, promisifyRequest } from "idb-keyval";

import type { Kept } from "./game";
import type { LocalScene } from "./scenes";
import { noteWorkIn } from "./seat";

/** Each scene's game, and the user's blueprints as JSON by file name. */
type Contents = Record<LocalScene, Kept> & { blueprints: Map<string, string> };

/** What a seat keeps in the browser. If that cannot store it, it lasts as long as the page, which then asks before it closes. */
export class Shelf {
  readonly #store = createStore("wallwalk", "viewer");
  readonly #held: Partial<Contents> = {};
  readonly #unstored = new Set<string>();

  constructor(
    readonly seat: number,
    readonly warn: (message: string) => void,
  ) {
    addEventListener("beforeunload", (event) => this.#unstored.size > 0 && event.preventDefault());
  }

  async get<Name extends keyof Contents>(name: Name): Promise<Contents[Name] | undefined> {
    try {
      return name in this.#held ? this.#held[name] : await get<Contents[Name]>([this.seat, name], this.#store);
    } catch {
      return undefined;
    }
  }

  async set<Name extends keyof Contents>(name: Name, value: Contents[Name] | undefined): Promise<void> {
    this.#held[name] = value;
    noteWorkIn(this.seat);
    try {
      await this.#store("readwrite", (store) => {
        store.put(value, [this.seat, name]);
        // Else it would wait for this page, which may be closing.
        store.transaction.commit();
        return promisifyRequest(store.transaction);
      });
      this.#unstored.delete(name);
    } catch {
      if (value === undefined) return;
      if (this.#unstored.size === 0) this.warn("This browser cannot store your work. Export it before you leave.");
      this.#unstored.add(name);
    }
  }
}
