/** The part of a structured logger that the service uses. pino fits. */
export interface Logger {
  info(fields: object, message: string): void;
  warn(fields: object, message: string): void;
  error(fields: object, message: string): void;
}

/** Totals for `/metrics`. They are plain numbers because every step increments them. */
export class Counters {
  steps = 0;
  matchesStarted = 0;
  matchesFinished = 0;
  refusals = 0;
  gameErrors = 0;
  commits = 0;
  failedCommits = 0;
  commitSeconds = 0;
  ticks = 0;
  tickLatenessSeconds = 0;
}

export interface Monitoring {
  readonly logger: Logger;
  readonly counters: Counters;
}
