import { randomUUID } from 'node:crypto';
import { openSync, readSync, unlinkSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Seat } from '../../core/index.ts';

const BEAT_COUNT_CELL = 0;
const MATCH_CELL = 1;
const SEAT_CELL = 2;
const GRACE_MS_CELL = 3;

/** The match index or seat when none is active. */
export const NONE = -1;
/** The match index while the thread waits for a request. */
const IDLE = -2;

/** Added to the hang timeout while code loads, a program starts or lookup tables are built. */
export const STARTUP_GRACE_MS = 10_000;

/**
 * The match and seat whose bot is running, and a counter that the watchdog checks for progress. It is in shared
 * memory, so that a move costs a few stores and no message.
 */
export class Heartbeat {
  readonly memory: SharedArrayBuffer;
  readonly #cells: Int32Array;

  constructor(memory = new SharedArrayBuffer(4 * Int32Array.BYTES_PER_ELEMENT)) {
    this.memory = memory;
    this.#cells = new Int32Array(memory);
  }

  get beatCount(): number {
    return this.#cells[BEAT_COUNT_CELL];
  }

  get matchIndex(): number {
    return this.#cells[MATCH_CELL];
  }

  get seat(): Seat {
    return this.#cells[SEAT_CELL];
  }

  get graceMs(): number {
    return this.#cells[GRACE_MS_CELL];
  }

  get isIdle(): boolean {
    return this.matchIndex === IDLE;
  }

  beginMatch(matchIndex: number): void {
    this.leaveBot();
    this.#cells[MATCH_CELL] = matchIndex;
  }

  markIdle(): void {
    this.beginMatch(IDLE);
  }

  enterBot(seat: Seat, graceMs: number): void {
    this.#cells[BEAT_COUNT_CELL]++;
    this.#cells[GRACE_MS_CELL] = graceMs;
    this.#cells[SEAT_CELL] = seat;
  }

  leaveBot(): void {
    this.enterBot(NONE, STARTUP_GRACE_MS);
  }
}

/*
 * A signal or a crash in native code can kill the whole worker process, and the heartbeat's shared memory with it.
 * The seat of the last user module to run is therefore also written to an unlinked file that the parent holds open.
 */

/** The file's descriptor in the worker process. It follows the three standard streams and the IPC channel. */
const ACTIVE_SEAT_DESCRIPTOR = 4;

const lastWritten = Int32Array.of(NONE, NONE);

export function openActiveSeatFile(): number {
  const path = join(tmpdir(), `gridplay-${randomUUID()}`);
  const descriptor = openSync(path, 'wx+', 0o600);
  unlinkSync(path);
  return descriptor;
}

export function writeActiveSeat(matchIndex: number, seat: Seat): void {
  if (lastWritten[0] === matchIndex && lastWritten[1] === seat) return;
  lastWritten[0] = matchIndex;
  lastWritten[1] = seat;
  writeSync(ACTIVE_SEAT_DESCRIPTOR, lastWritten, 0, lastWritten.byteLength, 0);
}

export function readActiveSeat(descriptor: number): { matchIndex: number; seat: Seat } {
  const cells = Int32Array.of(NONE, NONE);
  readSync(descriptor, cells, 0, cells.byteLength, 0);
  return { matchIndex: cells[0], seat: cells[1] };
}
