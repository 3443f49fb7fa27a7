import { connect, type Connection, explain, type Id, type Notice, type Place } from "wallwalk";
import { readCatalogue, type Request, type Status } from "wallwalk";

import { Game } from "./game";
import { stored } from "./seat";

/** Why nothing can be asked of the server. */
const OFFLINE: Record<Status, string | undefined> = {
  live: undefined,
  joining: "You are not connected to the server",
  closed: "You are not connected to the server",
  stalled: "The server cannot save, and takes no changes for now",
};

/** A request of the user's whose end is to be told. */
export interface Deed {
  /** Such as "the wall". */
  what: string;
  /** Why it is no longer shown. The server has the last word, and may still carry it out. */
  undone?: "late" | "refused";
  confirmed?: () => void;
}

/** A game whose world is a predicting replica of the server that served this page. */
export class Live {
  player: Id | undefined;
  at: Place | undefined;
  status: Status = "joining";
  readonly #connection: Connection;
  /** By their requests' numbers. */
  readonly #deeds = new Map<number, Deed | undefined>();
  #isCutOff = false;

  private constructor(
    readonly game: Game,
    readonly tell: (message: string) => void,
    readonly guestKey: string,
  ) {
    const address = new URL("ws", location.href).href.replace(/^http/, "ws");
    const token =
      new URLSearchParams(location.hash.slice(1)).get("token") ?? stored(() => localStorage.getItem(guestKey));
    this.#connection = connect(game.world, address, { token: token ?? "", terrain_budget: 1 << 18 });
  }

  static async join(seat: number, tell: (message: string) => void): Promise<Live> {
    const response = await fetch("catalogue").catch(() => undefined);
    if (!response?.ok || response.headers.get("content-type")?.includes("html")) {
      throw new Error("There is no server here. Start one with `cargo xtask demo` or `wallwalk serve`.");
    }
    const game = new Game(await readCatalogue("catalogue.json", await response.arrayBuffer()));
    game.addBodies();
    return new Live(game, tell, `wallwalk guest ${seat}`);
  }

  /** Why the server can be asked nothing now, if that is so. */
  get offline(): string | undefined {
    return OFFLINE[this.status];
  }

  /** Reads the server's news. */
  poll(): void {
    const { status, player, at, notices, credential, retry_after: wait } = this.game.world.replica();
    [this.status, this.player, this.at] = [status, player ?? undefined, at ?? undefined];
    if (credential && notices.some(({ notice }) => notice === "joined")) {
      stored(() => localStorage.setItem(this.guestKey, credential));
    }
    for (const notice of notices) this.#heed(notice, typeof wait === "number" || status !== "closed");
  }

  request(request: Request, deed?: Deed) {
    const answer = this.game.world.request(request);
    // Another zone may count the same number again.
    if (answer.ok) this.#deeds.set(answer.request, deed);
    this.#connection.flush();
    return answer;
  }

  leave(): void {
    this.status = "closed";
    this.#connection.close();
  }

  #heed(notice: Notice, triesAgain: boolean): void {
    if (notice.notice === "confirmed") {
      const deed = this.#deeds.get(notice.request);
      if (deed?.undone) this.tell(`The server has now carried out ${deed.what}.`);
      // Answers come in order, so an earlier request that has had none was refused.
      for (const [number, earlier] of this.#deeds) {
        if (number <= notice.request && this.#deeds.delete(number) && earlier) earlier.undone = undefined;
      }
      deed?.confirmed?.();
    } else if (notice.notice === "rolled_back") {
      const [deed, { why }] = [this.#deeds.get(notice.request), notice];
      if (!deed) return;
      deed.undone = why === "timed_out" ? "late" : "refused";
      if (why === "timed_out")
        this.tell(`The server has not answered yet. If it carries out ${deed.what}, that will show.`);
      else this.tell(`The server refused ${deed.what}: ${explain(why)}.`);
    } else if (notice.notice === "stalled") {
      this.tell(`${OFFLINE.stalled}.`);
    } else if (notice.notice === "joined" && this.#isCutOff) {
      this.#isCutOff = false;
      this.tell("You are back on the server.");
    } else if (notice.notice === "closed" && !(this.#isCutOff && triesAgain)) {
      const causes: Record<string, string> = {
        lost: "The connection to the server was lost",
        silent: "The server has not answered in time",
      };
      const cause = causes[notice.why] ?? `The server closed the connection: ${notice.detail || notice.why}`;
      this.tell(triesAgain ? `${cause}. Trying again…` : `${cause}.`);
      // The next connection counts its requests anew.
      for (const deed of this.#deeds.values()) if (deed) deed.undone = undefined;
      this.#deeds.clear();
      this.#isCutOff = true;
    }
  }
}
