/**
 * What kind of thing went wrong.
 *
 * - `invalid`: an argument makes no sense, such as NaN or an unknown name.
 * - `limit`: the job is larger than a stated limit.
 * - `format`: a file or a message is damaged.
 * - `refused`: the rules said no to a call that has no negative answer, such as a mesh.
 * - `state`: the call came before `init()` or after `free()`.
 */
export type ErrorKind = "invalid" | "limit" | "format" | "refused" | "state";

/** Bad input. The message names the cause, and the world is as it was. */
export class WallwalkError extends Error {
  override readonly name = "WallwalkError";

  constructor(
    readonly kind: ErrorKind,
    message: string,
  ) {
    super(message);
  }
}

/** Runs a call into WASM, which throws its errors as `kind:message`. */
export function guarded<T>(call: () => T): T {
  try {
    return call();
  } catch (thrown) {
    if (typeof thrown !== "string") throw thrown;
    const colon = thrown.indexOf(":");
    throw new WallwalkError(thrown.slice(0, colon) as ErrorKind, thrown.slice(colon + 1));
  }
}
