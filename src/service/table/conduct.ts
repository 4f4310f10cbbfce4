import type { Seat } from '../../core/index.ts';

/** Measurements of one seat's requests that the steps do not show. Cheat detectors read it from the log. */
export interface SeatConduct {
  readonly seat: Seat;
  /** Actions that the rules refused. */
  refused: number;
  /** In a real-time match: how long after the previous tick each of the first inputs arrived. */
  readonly inputOffsetsMs: number[];
}

const MAX_OFFSET_COUNT = 200;

export class ConductRecorder {
  readonly seats: SeatConduct[] = [];

  recordRefusal(seat: Seat): void {
    this.#getSeatConduct(seat).refused++;
  }

  recordInput(seat: Seat, offsetMs: number): void {
    const { inputOffsetsMs } = this.#getSeatConduct(seat);
    if (inputOffsetsMs.length < MAX_OFFSET_COUNT) inputOffsetsMs.push(offsetMs);
  }

  #getSeatConduct(seat: Seat): SeatConduct {
    const existing = this.seats.find((conduct) => conduct.seat === seat);
    return existing ?? this.seats[this.seats.push({ seat, refused: 0, inputOffsetsMs: [] }) - 1];
  }
}
