import type { Asked, HostAnswerArguments, HostArguments, Hosted, HostNews, Question, Ruled } from "./api.js";
import { type Contents, fromBase64, toBase64, toBytes } from "./bytes.js";
import { WallwalkError } from "./error.js";
import type { Id } from "./values.js";
import { hangUps, type World } from "./world.js";

/** After a long pause it is better to run late than to catch up with more than this. */
const MOST_BEHIND_MS = 1000;

/** Godot drops what it has not read when a socket closes, so the last message gets this long to be read. */
const LINGER_MS = 500;
/** A host closes a client that sends this many bytes, so the rest need not be copied. */
const TOO_LONG = 8193;

/** How to host. */
export type HostOptions = Omit<HostArguments, "random" | "ask">;

/** Who a client is. Without a `player` it is a guest. */
export type Admission = Pick<HostAnswerArguments, "player" | "at" | "body" | "groups">;

/** The game's say in who joins and what they may do. A hook that throws counts as a no, and is logged. */
export interface Game {
  /** Who a token stands for, or why it is refused, for the player to read. By default everyone is a guest. */
  admit?(token: string): Admission | string;
  /** Whether a request may go to the rules. Look for the kit here. */
  allow?(player: Id, request: Asked): boolean;
  /** The HP that an attack takes. */
  damage?(player: Id, piece: Id): number;
  /** A request has been carried out. Charge the kit here, and keep it with `world.profile`. */
  done?(player: Id, request: Asked, ruled: Ruled): void;
  /** A player has sent a message of the game's own. */
  heard?(player: Id, message: Uint8Array): void;
  /** Someone has come or gone, or was refused. */
  told?(news: HostNews): void;
}

/** What carries a client's messages: a `WebSocket`, one of the `ws` package, or anything like them. */
export interface Channel {
  binaryType: string;
  send(message: Uint8Array<ArrayBuffer>): void;
  close(): void;
  addEventListener(type: "message", listener: (event: { data: unknown }) => void): void;
  addEventListener(type: "close" | "error", listener: () => void): void;
}

/** A world that others play in. It ticks by itself. */
export interface Hosting extends Disposable {
  /** Takes a client on an open channel, and gives the connection's number. */
  accept(channel: Channel): number;
  /** Sends a player a message of the game's own. False if that player is not here. */
  say(player: Id, message: Contents): boolean;
  /** Sends every client away, and stops ticking. Freeing the world does this too. */
  close(): void;
}

/** Makes a world the server of whoever is accepted. Set what they may do with `world.rules`, before or after. */
export function host(world: World, options: HostOptions, game: Game = {}): Hosting {
  hangUps.get(world)?.();
  const random = toBase64(crypto.getRandomValues(new Uint8Array(32)));
  const started = world.host({ ...options, random, ask: true });
  if (!started.ok) throw new WallwalkError("refused", `cannot host: ${started.why}`);
  const [channels, rules] = [new Map<number, Channel>(), world.rules()];
  const period = 1000 / rules.ticks_per_second;
  const deliver = ({ send, news }: Hosted) => {
    for (const { client, bytes, close } of send) {
      const channel = channels.get(client);
      if (close) channels.delete(client);
      attempt(() => channel?.send(fromBase64(bytes)));
      if (close) setTimeout(() => channel?.close(), LINGER_MS);
    }
    for (const item of news) attempt(() => game.told?.(item));
  };
  const isOn = () => hangUps.get(world) === close;

  let due = performance.now();
  const timer = setInterval(() => {
    for (due = Math.max(due, performance.now() - MOST_BEHIND_MS); isOn() && due <= performance.now(); due += period) {
      for (let next; isOn() && (next = world.hostAsk().question);) answer(world, game, next);
      if (isOn()) deliver(world.hostTick());
    }
  }, period / 2);
  const close = () => {
    if (!isOn()) return;
    hangUps.delete(world);
    clearInterval(timer);
    deliver(world.hostStop());
  };
  hangUps.set(world, close);

  const accept = (channel: Channel) => {
    const { client } = world.hostConnect();
    channels.set(client, channel);
    channel.binaryType = "arraybuffer";
    channel.addEventListener("message", ({ data }) => {
      if (!channels.has(client) || !(data instanceof ArrayBuffer)) return;
      world.hostReceive({ client, bytes: data.slice(0, TOO_LONG) });
    });
    channel.addEventListener("close", () => {
      if (channels.delete(client)) world.hostDisconnect({ client });
    });
    channel.addEventListener("error", () => undefined);
    return client;
  };
  const say = (player: Id, message: Contents) => world.hostSay({ player, bytes: toBytes(message) }).ok;
  return { accept, say, close, [Symbol.dispose]: close };
}

function answer(world: World, game: Game, question: Question): void {
  const ruling = (): HostAnswerArguments => {
    if (question.question === "hello") {
      const admission = game.admit?.(question.token) ?? {};
      return typeof admission === "string" ? { allow: false, reason: admission } : admission;
    } else if (question.question === "said") {
      game.heard?.(question.player, fromBase64(question.bytes));
      return {};
    }
    const { player, request } = question;
    if (game.allow && !game.allow(player, request)) return { allow: false };
    return request.do === "attack" && game.damage ? { damage: game.damage(player, request.piece) } : {};
  };
  const ruled = attempt(() => world.hostAnswer(ruling())) ?? attempt(() => world.hostAnswer({ allow: false }));
  if (ruled?.ok && question.question === "wish") attempt(() => game.done?.(question.player, question.request, ruled));
}

function attempt<T>(hook: () => T): T | undefined {
  try {
    return hook();
  } catch (error) {
    console.error(error);
    return undefined;
  }
}
