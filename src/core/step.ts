import { GridplayError } from './errors.ts';
import { isObject, quoteValue } from './json.ts';
import type { Inputs, Seat } from './rules.ts';

/** One entry of a match's log: its input, and the random draws made while it ran. */
export type Step<Action = unknown> = PlayStep<Action> | TickStep<Action> | ForfeitStep | StopStep;

interface StepDraws {
  draws?: readonly number[];
}

export interface PlayStep<Action> extends StepDraws {
  readonly seat: Seat;
  readonly action: Action;
}

export interface TickStep<Action> extends StepDraws {
  readonly inputs: Inputs<Action>;
}

/** A seat resigns, runs out of time or leaves. */
export interface ForfeitStep extends StepDraws {
  /** An array lists seats that forfeit simultaneously, and so share a rank. */
  readonly forfeit: Seat | readonly Seat[];
  readonly reason: string;
}

/** Ends the match with no winner. `stop` is the reason. */
export interface StopStep extends StepDraws {
  readonly stop: string;
}

/** The seats that forfeit in a step of any kind. */
export function getForfeitingSeats(step: Step | undefined): readonly Seat[] {
  return step && 'forfeit' in step ? [step.forfeit].flat() : [];
}

/** Validates the shape of an untrusted step. The rules validate its content when it is applied. */
export function parseStep(value: unknown): Step {
  if (isObject(value)) {
    const { seat, action, inputs, forfeit, reason, stop, draws } = value;
    const fieldCount = Object.keys(value).length - ('draws' in value ? 1 : 0);
    const isStep =
      (fieldCount === 2 && typeof seat === 'number' && action !== undefined) ||
      (fieldCount === 1 && Array.isArray(inputs)) ||
      (fieldCount === 2 &&
        (typeof forfeit === 'number' || Array.isArray(forfeit)) &&
        typeof reason === 'string') ||
      (fieldCount === 1 && typeof stop === 'string');
    if (isStep && (draws === undefined || Array.isArray(draws))) return value as unknown as Step;
  }
  throw new GridplayError('malformed-step', `${quoteValue(value)} is not a step.`);
}
