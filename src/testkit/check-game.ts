import type { MatchRecord } from '../core/index.ts';
import { type AnyGame, createDraw, getRuleset, seeded } from '../core/index.ts';
import type { InvariantName, Violation } from './invariants.ts';
import { runDeterministically } from './invariants.ts';
import { findNonTermination, shrinkTrial } from './shrink.ts';
import type { Trial } from './trial.ts';
import { type CheckSettings, pickRandomStep, TrialRunner } from './trial.ts';

export interface CheckReport {
  readonly playouts: number;
  /** The number of steps that were checked against every invariant. */
  readonly steps: number;
  /** How many playouts reached an outcome within `maxSteps`. */
  readonly finished: number;
}

/** One playout in this many includes a forfeit. */
const FORFEIT_PLAYOUT_INTERVAL = 4;
const MAX_FORFEIT_STEP = 30;
const DEFAULT_MAX_STEPS = 200;
const DEFAULT_ENDS_WITHIN = 50_000;

/** Runs random playouts of `game`. Throws `GameCheckFailed`, with a minimized record, if one violates the contract. */
export function checkGame<G extends AnyGame>(game: G, settings: CheckSettings<G> = {}): CheckReport {
  const { playouts = 10, maxSteps = DEFAULT_MAX_STEPS, seed = 0 } = settings;
  const endsWithin = settings.endsWithin ?? (settings.maxSteps === undefined && DEFAULT_ENDS_WITHIN);
  // Invalid options are the caller's error: throw `InvalidOptions` rather than `GameCheckFailed`.
  getRuleset(game, settings.options, settings.seats);
  // A copy misses the ruleset cache, so its `rules` function also runs with the globals replaced.
  const runner = new TrialRunner({ ...game }, settings);
  return runDeterministically(() => {
    const report = { playouts, steps: 0, finished: 0 };
    for (let playout = 1; playout <= playouts; playout++) {
      const draw = createDraw(seeded(`${seed} ${playout}`));
      // Forfeit in the first half of an average playout, so that steps follow the forfeit.
      const forfeitBound = Math.min(MAX_FORFEIT_STEP, Math.ceil(report.steps / playout / 2) || 1);
      const forfeitStep = playout % FORFEIT_PLAYOUT_INTERVAL === 0 ? draw(forfeitBound) : undefined;
      const trial = runner.run(draw, (match) => {
        if (match.step >= maxSteps) return undefined;
        return match.step === forfeitStep
          ? { forfeit: draw(match.seats), reason: 'resigned' }
          : pickRandomStep(match, draw);
      });
      if (trial.violation) throw new GameCheckFailed(game, shrinkTrial(runner, trial));
      const failedTrial = endsWithin && findNonTermination(trial, endsWithin, draw);
      if (failedTrial) throw new GameCheckFailed(game, failedTrial);
      report.steps += trial.steps.length;
      if (trial.match?.outcome) report.finished++;
    }
    return report;
  });
}

const MAX_PRINTED_STEPS = 100;

export class GameCheckFailed extends Error {
  override readonly name = 'GameCheckFailed';
  readonly law: InvariantName;
  /** The steps that lead to the violation, for `Match.fromRecord`. Undefined if the setup failed. */
  readonly record: MatchRecord | undefined;

  constructor(game: AnyGame, { match, steps, violation }: Trial) {
    const { law, message, cause } = violation as Violation;
    const { outcome: _outcome, ...header } = match?.toRecord() ?? {};
    const record = match && ({ ...header, steps } as MatchRecord);
    const printed =
      steps.length > MAX_PRINTED_STEPS
        ? '\nThe record is too long to print. It is this error\'s "record".'
        : `\nThe shortest record found:\n${JSON.stringify(record)}`;
    super(`${game.title} failed its check at step ${steps.length}: ${message}${record ? printed : ''}`, {
      cause,
    });
    this.law = law;
    this.record = record;
  }
}
