import { connect, type Connection, DIRECTIONS, explain, type Id, type Notice, type Place } from "wallwalk";
import { readCatalogue, type Request, type Status } from "wallwalk";

import { Game } from "./game";
import { Guest } from "./guest";

/** Milliseconds a step: a brisk run, and well inside the server's limit. */
const PACE = 110;

/** A game whose world is a predicting replica of the server that served this page. */
export class Live {
  player: Id | undefined;
  at: Place | undefined;
  status: Status = "joining";
  readonly #connection: Connection;
  /** The id that the server gave each predicted piece, by request. */
  readonly #confirmed = new Map<number, Id>();
  #route: Place[] = [];
  #nextStep = 0;
  #hasLeft = false;
  #isCutOff = false;

  private constructor(
    readonly game: Game,
    readonly warn: (message: string) => void,
    readonly guest: Guest,
  ) {
    const address = new URL("ws", location.href).href.replace(/^http/, "ws");
    const token = new URLSearchParams(location.hash.slice(1)).get("token") ?? guest.credential;
    this.#connection = connect(game.world, address, { token, terrain_budget: 1 << 18 });
  }

  static async join(warn: (message: string) => void): Promise<Live> {
    const response = await fetch("catalogue").catch(() => undefined);
    if (!response?.ok || response.headers.get("content-type")?.includes("html")) {
      throw new Error("There is no server here. Start one with `cargo xtask demo` or `wallwalk serve`.");
    }
    const catalogue = await readCatalogue("catalogue.json", await response.arrayBuffer());
    return new Live(new Game(catalogue).addBodies(), warn, await Guest.take());
  }

  /** Reads the server's news, and takes the next step of a walk if it is due. */
  poll(): void {
    if (this.#hasLeft) return;
    const { status, player, at, notices, credential, retry_after: wait } = this.game.world.replica();
    [this.status, this.player, this.at] = [status, player ?? undefined, at ?? undefined];
    if (credential && notices.some(({ notice }) => notice === "joined")) this.guest.credential = credential;
    for (const notice of notices) this.#heed(notice, typeof wait === "number" || status !== "closed");

    const [next] = this.#route;
    if (!next || !at || performance.now() < this.#nextStep) return;
    const dir = DIRECTIONS.find((dir) => {
      const step = this.game.world.step({ from: at, dir, mover: { id: player } });
      return step.ok && step.to.join() === next.join();
    });
    const answer = dir && this.request({ do: "step", dir });
    this.#route = answer?.ok ? this.#route.slice(1) : [];
    this.#nextStep = performance.now() + PACE;
    if (!answer) this.warn("The way is no longer open.");
    else if (!answer.ok) this.warn(`The step was refused: ${explain(answer.why)}.`);
  }

  request(request: Request) {
    const answer = this.game.world.request(request);
    this.#connection.flush();
    return answer;
  }

  /** The piece that a request built, once the server has said so. */
  built(request: number): Id | undefined {
    return this.#confirmed.get(request);
  }

  walk(steps: Place[]): void {
    this.#route = steps.slice(1);
  }

  leave(): void {
    this.#hasLeft = true;
    this.#connection.close();
    this.guest.release();
  }

  #heed(notice: Notice, triesAgain: boolean): void {
    if (notice.notice === "confirmed" && notice.piece !== null) {
      this.#confirmed.set(notice.request, notice.piece);
    } else if (notice.notice === "rolled_back") {
      this.warn(`The server undid that: ${notice.why === "timed_out" ? "it did not answer" : explain(notice.why)}.`);
    } else if (notice.notice === "corrected") {
      this.#route = [];
    } else if (notice.notice === "stalled") {
      this.warn("The server cannot save, and takes no changes for now.");
    } else if (notice.notice === "joined" && this.#isCutOff) {
      this.#isCutOff = false;
      this.warn("You are back on the server.");
    } else if (notice.notice === "closed" && !(this.#isCutOff && triesAgain)) {
      const causes: Record<string, string> = {
        lost: "The connection to the server was lost",
        silent: "The server has not answered in time",
      };
      const cause = causes[notice.why] ?? `The server closed the connection: ${notice.detail || notice.why}`;
      this.warn(triesAgain ? `${cause}. Trying again…` : `${cause}.`);
      // The next connection counts its requests anew.
      this.#confirmed.clear();
      [this.#isCutOff, this.#route] = [true, []];
    }
  }
}
