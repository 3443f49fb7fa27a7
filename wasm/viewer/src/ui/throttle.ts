/** A job that is redone in a frame when it is out of date, and that takes only a share of the time while that keeps happening. */
export class Throttle {
  #isStale = false;
  #restUntil = 0;

  constructor(
    readonly share: number,
    readonly job: () => void,
  ) {}

  /** The world has changed. */
  soon(): void {
    this.#isStale = true;
  }

  /** The user has changed something, and is waiting. */
  now(): void {
    [this.#isStale, this.#restUntil] = [true, 0];
  }

  update(): void {
    const start = performance.now();
    if (!this.#isStale || start < this.#restUntil) return;
    this.#isStale = false;
    this.job();
    this.#restUntil = start + (performance.now() - start) / this.share;
  }
}
