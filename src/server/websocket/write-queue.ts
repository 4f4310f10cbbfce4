export interface Flushable {
  flush(): void;
}

/** About a millisecond of writes. The event loop then runs ticks and requests, however many sockets are queued. */
const WRITES_PER_SLICE = 128;
const MAX_ROUND_DELAY_MS = 50;

/** The sockets that have buffered frames. They are flushed in rounds, and each round in slices. */
export class WriteQueue {
  readonly #delayMsPerWrite: number;
  #nextRound: Flushable[] = [];
  #isRunning = false;

  /** After a round it waits `delayMsPerWrite` for each write, so that frames sent meanwhile share the next write. */
  constructor(delayMsPerWrite: number) {
    this.#delayMsPerWrite = delayMsPerWrite;
  }

  add(socket: Flushable): void {
    this.#nextRound.push(socket);
    if (this.#isRunning) return;
    this.#isRunning = true;
    process.nextTick(this.#startRound);
  }

  readonly #startRound = (): void => {
    const round = this.#nextRound;
    this.#nextRound = [];
    this.#isRunning = round.length > 0;
    if (this.#isRunning) this.#flushSlice(round, 0);
  };

  #flushSlice(round: readonly Flushable[], start: number): void {
    const end = Math.min(round.length, start + WRITES_PER_SLICE);
    for (let index = start; index < end; index++) round[index].flush();
    const delayMs = Math.min(MAX_ROUND_DELAY_MS, round.length * this.#delayMsPerWrite);
    if (end < round.length) setImmediate(() => this.#flushSlice(round, end));
    else if (delayMs >= 1) setTimeout(this.#startRound, delayMs);
    else this.#startRound();
  }
}
