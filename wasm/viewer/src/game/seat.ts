/** How long a reloaded page waits for its former self to let go of its seat. */
const LET_GO_MS = 3000;
const SEAT = "wallwalk seat";

/**
 * The number under which a tab keeps its work and its guest's credential. No two tabs have the same one at once, and a
 * reload keeps it. A new tab gets the one that was last worked in, or else the first that is free.
 */
export async function takeSeat(): Promise<number> {
  const own = Number(stored(() => sessionStorage.getItem(SEAT)));
  if (own && (await hold(own, { signal: AbortSignal.timeout(LET_GO_MS) }))) return own;
  let seat = Number(stored(() => localStorage.getItem(SEAT))) || 1;
  for (let next = 1; !(await hold(seat, { ifAvailable: true })); next++) seat = next;
  stored(() => sessionStorage.setItem(SEAT, String(seat)));
  return seat;
}

export function noteWorkIn(seat: number): void {
  stored(() => localStorage.setItem(SEAT, String(seat)));
}

/** Takes a seat for as long as the page lives, and says whether that worked. With no locks, it always does. */
function hold(seat: number, options: LockOptions): Promise<boolean> {
  if (!isSecureContext) return Promise.resolve(true);
  return new Promise((tell) => {
    const keep = (lock: Lock | null) => {
      tell(lock !== null);
      return lock && new Promise(() => undefined);
    };
    navigator.locks.request(`${SEAT} ${seat}`, options, keep).catch((cause: unknown) => {
      tell(!(cause instanceof DOMException && cause.name === "TimeoutError"));
    });
  });
}

/** A browser may forbid storage. What would be stored then lasts as long as the page. */
export function stored<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}
