/** The reason for rejecting input: a stable `code` for programs, and a `message` for players. */
export interface Refusal {
  readonly code: string;
  readonly message: string;
}

/** The base class of errors that invalid input causes, as opposed to bugs. */
export class GridplayError extends Error implements Refusal {
  override readonly name: string = 'GridplayError';
  readonly code: string;

  constructor(code: string, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export class IllegalAction extends GridplayError {
  override readonly name = 'IllegalAction';
}

export class InvalidOptions extends GridplayError {
  override readonly name = 'InvalidOptions';

  constructor(message: string) {
    super('invalid-options', message);
  }
}

export class InvalidRecord extends GridplayError {
  override readonly name = 'InvalidRecord';
  /** The step that failed, counted from 1. Step 0 is the setup. Undefined for an error in the header. */
  readonly step: number | undefined;

  constructor(code: string, message: string, step?: number, cause?: unknown) {
    super(code, step === undefined ? message : `Step ${step}: ${message}`, { cause });
    this.step = step;
  }
}

export function getErrorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
