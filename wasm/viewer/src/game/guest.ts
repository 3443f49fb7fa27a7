/** How long a reloaded page waits for its former self to let go of a guest. */
const LET_GO_MS = 200;

/** A guest whose credential this browser keeps. No two tabs are the same one at once. */
export class Guest {
  private constructor(
    readonly key: string,
    readonly release: () => void,
  ) {}

  /** The first guest that no other tab is. Where the browser has no locks, that is always the first. */
  static async take(): Promise<Guest> {
    for (let number = 1; ; number++) {
      const key = `wallwalk guest ${number}`;
      if (!isSecureContext) return new Guest(key, () => undefined);
      const guest = await new Promise<Guest | undefined>((taken) => {
        const hold = () =>
          new Promise<void>((release) => {
            taken(new Guest(key, release));
          });
        navigator.locks.request(key, { signal: AbortSignal.timeout(LET_GO_MS) }, hold).catch((cause: unknown) => {
          const isBusy = cause instanceof DOMException && cause.name === "TimeoutError";
          taken(isBusy ? undefined : new Guest(key, () => undefined));
        });
      });
      if (guest) return guest;
    }
  }

  get credential(): string {
    return stored((storage) => storage.getItem(this.key)) ?? "";
  }

  set credential(token: string) {
    stored((storage) => {
      storage.setItem(this.key, token);
    });
  }
}

/** A browser may forbid storage. The guest then lasts as long as the page. */
function stored<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}
