import type { JoinOptions } from "./api.js";
import { fromBase64 } from "./bytes.js";
import { WallwalkError } from "./error.js";
import { loaded } from "./module.js";
import { isPredicted as rawIsPredicted } from "./raw/wallwalk.js";
import type { Id } from "./values.js";
import { hangUps, type World } from "./world.js";

/** One tick of the server. */
const PERIOD_MS = 50;
/** The first hello waits this long for its socket. Then the replica's clock starts, so that it can time out. */
const OPENS_WITHIN_MS = 2000;

/** A world's link to a server. */
export interface Connection extends Disposable {
  /** Applies what has come and sends what waits. A timer does this too; call it after a request to save the wait. */
  flush(): void;
  /** Leaves the server, rolls back what is unconfirmed and closes the socket. Freeing the world does this too. */
  close(): void;
}

/**
 * Joins a world to `wallwalk serve` or any other host, and carries their messages from then on.
 * Ask for changes with `world.request`, and read the server's answers with `world.replica` and `world.events`.
 *
 * Given an address, or a function that makes a socket, it joins again by itself whenever the link ends for a reason that
 * may pass, after longer and longer waits. It also follows its player to another zone, or to a standby: the function is
 * then given the address to open. Given one new socket, it ends with that.
 */
export function connect(
  world: World,
  server: string | URL | WebSocket | ((address?: string) => WebSocket),
  options?: JoinOptions,
): Connection {
  const isAddress = typeof server === "string" || server instanceof URL;
  const source = isAddress ? (address?: string) => new WebSocket(address ?? server) : server;
  const first = typeof source === "function" ? source() : source;
  hangUps.get(world)?.();
  world.join(options);
  let retry: ReturnType<typeof setTimeout> | undefined;
  const start = (socket: WebSocket): Line =>
    carry(world, socket, () => {
      const { retry_after: wait, address } = world.replica({ peek: true });
      if (typeof wait !== "number") return;
      if (typeof source !== "function") {
        world.leave();
        return;
      }
      const again = () => {
        world.join({ again: true });
        line = start(reopen(source, address, first));
      };
      // A hidden tab's timers are slowed.
      if (wait === 0) again();
      else retry = setTimeout(again, wait);
    });
  let line = start(first);
  const close = () => {
    if (hangUps.get(world) === close) hangUps.delete(world);
    clearTimeout(retry);
    line.end(false);
  };
  const flush = () => {
    line.flush();
  };
  hangUps.set(world, close);
  return { flush, close, [Symbol.dispose]: close };
}

/** A socket to the address that a server has named, or else to the game's own. */
function reopen(source: (address?: string) => WebSocket, address: string | undefined, first: WebSocket): WebSocket {
  // A token that was first sent under TLS is never sent without.
  if (address === undefined || (first.url.startsWith("wss:") && !address.startsWith("wss:"))) return source();
  try {
    return source(address);
  } catch {
    return source();
  }
}

interface Line {
  flush(): void;
  end(isLost: boolean): void;
}

/** Carries the messages of one socket, and tells when that is `lost`, or its replica has closed or goes elsewhere. */
function carry(world: World, socket: WebSocket, lost: () => void): Line {
  let [hasEnded, lastTick] = [false, 0];
  const began = performance.now();
  socket.binaryType = "arraybuffer";
  const flush = () => {
    const [isOpen, now] = [socket.readyState === socket.OPEN, performance.now()];
    if (hasEnded || (!isOpen && now - began < OPENS_WITHIN_MS)) return;
    const message = world.nextMessage(now);
    if (message && isOpen) socket.send(message);
  };
  const tick = () => {
    lastTick = performance.now();
    flush();
    if (hasEnded) return;
    const { status, retry_after: wait } = world.replica({ peek: true });
    if (status === "closed" || wait === 0) lose();
  };
  // A hidden tab's timers are slowed, but its messages are not.
  const receive = ({ data }: MessageEvent) => {
    try {
      if (data instanceof ArrayBuffer) world.receiveMessage(data);
    } catch (error) {
      // The replica notices what it has missed, and asks again.
      if (!(error instanceof WallwalkError && error.kind === "format")) throw error;
    }
    if (performance.now() - lastTick > PERIOD_MS) tick();
  };
  const timer = setInterval(tick, PERIOD_MS);
  const lose = () => {
    end(true);
  };
  const end = (isLost: boolean) => {
    if (hasEnded) return;
    hasEnded = true;
    clearInterval(timer);
    socket.removeEventListener("open", tick);
    socket.removeEventListener("message", receive);
    socket.removeEventListener("close", lose);
    try {
      // The last message says why.
      if (isLost) world.nextMessage(performance.now());
      const goodbye = world.leave({ lost: isLost });
      if (goodbye.ok && goodbye.send !== null && socket.readyState === socket.OPEN)
        socket.send(fromBase64(goodbye.send));
    } finally {
      socket.close();
    }
    if (isLost) lost();
  };
  // The `ws` package takes no `signal` here.
  socket.addEventListener("open", tick);
  socket.addEventListener("message", receive);
  socket.addEventListener("close", lose);
  // It also throws an error that nobody listens for, even after `close`. The event `close` follows each one.
  socket.addEventListener("error", () => undefined);
  if (socket.readyState === socket.CLOSED) lose();
  return { flush, end };
}

/** Whether a piece is only predicted: the server has yet to confirm it. */
export function isPredicted(piece: Id): boolean {
  loaded();
  return rawIsPredicted(BigInt(piece));
}
