import type { Queries } from '../sql/queries.ts';

export interface CommitRequest {
  readonly id: number;
  /** A `Batch` as JSON, which is how the journal stores it. */
  readonly batch: string;
  readonly serviceTime: number;
}

export interface QueryRequest {
  readonly id: number;
  readonly name: keyof Queries | 'close';
  readonly args: unknown[];
}

export type WorkerRequest = CommitRequest | QueryRequest;

/** Responses may arrive in any order. The one with `OPEN_REQUEST_ID` reports whether the directory opened. */
export interface WorkerResponse {
  readonly id: number;
  readonly result?: unknown;
  /** `code` is set for a `GridplayError`. */
  readonly failure?: { readonly message: string; readonly code?: string };
}

export const OPEN_REQUEST_ID = 0;
