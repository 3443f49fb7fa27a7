import type { JoinOptions } from "./api.js";
import { fromBase64 } from "./bytes.js";
import { WallwalkError } from "./error.js";
import { loaded } from "./module.js";
import { isPredicted as rawIsPredicted } from "./raw/wallwalk.js";
import type { Id } from "./values.js";
import { hangUps, type World } from "./world.js";

/** One tick of the server. */
const PERIOD_MS = 50;

/** A world's link to a server. */
export interface Connection extends Disposable {
  /** Applies what has come and sends what waits. A timer does this too; call it after a request to save the wait. */
  flush(): void;
  /** Leaves the server, rolls back what is unconfirmed and closes the socket. Freeing the world does this too. */
  close(): void;
}

/**
 * Joins a world to `wallwalk serve` over a new socket, and carries their messages from then on.
 * Ask for changes with `world.request`, and read the server's answers with `world.replica` and `world.events`.
 * If the socket is lost, the world leaves as if `close` had been called.
 */
export function connect(world: World, socket: WebSocket, options?: JoinOptions): Connection {
  hangUps.get(world)?.();
  world.join(options);
  let isClosed = false;
  socket.binaryType = "arraybuffer";
  const flush = () => {
    if (isClosed || socket.readyState !== socket.OPEN) return;
    const message = world.nextMessage(performance.now());
    if (message) socket.send(message);
  };
  // A hidden tab's timers are slowed, but its messages are not.
  const receive = ({ data }: MessageEvent) => {
    try {
      if (data instanceof ArrayBuffer) world.receiveMessage(data);
    } catch (error) {
      // The replica notices what it has missed, and asks again.
      if (!(error instanceof WallwalkError && error.kind === "format")) throw error;
    }
    if (performance.now() - lastFlush > PERIOD_MS) tick();
  };
  let lastFlush = 0;
  const tick = () => {
    lastFlush = performance.now();
    flush();
  };
  const timer = setInterval(tick, PERIOD_MS);
  const lose = () => {
    // The last message says why.
    world.nextMessage(performance.now());
    close();
  };
  const close = () => {
    if (isClosed) return;
    isClosed = true;
    hangUps.delete(world);
    clearInterval(timer);
    socket.removeEventListener("open", tick);
    socket.removeEventListener("message", receive);
    socket.removeEventListener("close", lose);
    try {
      const goodbye = world.leave();
      if (goodbye.ok && goodbye.send !== null && socket.readyState === socket.OPEN)
        socket.send(fromBase64(goodbye.send));
    } finally {
      socket.close();
    }
  };
  hangUps.set(world, close);
  // The `ws` package takes no `signal` here.
  socket.addEventListener("open", tick);
  socket.addEventListener("message", receive);
  socket.addEventListener("close", lose);
  // It also throws an error that nobody listens for, even after `close`. The event `close` follows each one.
  socket.addEventListener("error", () => undefined);
  if (socket.readyState === socket.CLOSED) close();
  return { flush, close, [Symbol.dispose]: close };
}

/** Whether a piece is only predicted: the server has yet to confirm it. */
export function isPredicted(piece: Id): boolean {
  loaded();
  return rawIsPredicted(BigInt(piece));
}
