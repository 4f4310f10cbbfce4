import { GridplayError } from '../core/index.ts';

/** A refusal by the service. Its message is safe to send to the client. */
export class ServiceError extends GridplayError {}

export function refuse(code: string, message: string): never {
  throw new ServiceError(code, message);
}

export function createStorageError(cause?: unknown): ServiceError {
  const message = 'The server cannot reach its storage just now, so nothing was changed. Try again soon.';
  return new ServiceError('storage-unavailable', message, { cause });
}

export function createTableUnavailableError(): ServiceError {
  return new ServiceError('table-unavailable', 'The table cannot be reached just now. Try again soon.');
}

export function refuseBanned(reason: string): never {
  return refuse('banned', `This player is banned from this server.${reason && ` Reason: ${reason}`}`);
}
