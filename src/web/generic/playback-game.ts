import { type AnyGame, defineGame, type Effects, type MatchRecord, type Schema } from '../../core/index.ts';
import { MAX_DRAW_BOUND } from '../../core/random.ts';
import type { ReplayFrame } from '../../protocol/reports.ts';

const ANY_VALUE_SCHEMA: Schema<unknown> = {
  '~standard': { version: 1, vendor: 'gridplay', validate: (value) => ({ value }) },
};

/** Creates a game that plays back `frames`, so that the replay screen can show `record` without the real rules. */
export function createPlaybackGame(
  title: string,
  record: MatchRecord,
  frames: readonly ReplayFrame[],
): AnyGame {
  const { steps, outcome } = record;
  const texts = new Map(
    frames.flatMap(({ events }) => events.map(({ event, text }) => [JSON.stringify(event), text])),
  );

  function advanceStep(state: { step: number }, fx: Effects<unknown>): void {
    for (const _ of steps[state.step++].draws ?? []) fx.draw(MAX_DRAW_BOUND);
    for (const { event } of frames[state.step].events) fx.emit(event);
  }

  const commonRules = {
    setup(fx: Effects<unknown>): { step: number } {
      for (const _ of record.setupDraws) fx.draw(MAX_DRAW_BOUND);
      return { step: 0 };
    },
    active: ({ step }: { step: number }) => frames[step].active,
    actions: () => [],
    check: () => undefined,
    view: ({ step }: { step: number }) => frames[step].view,
    outcome: ({ step }: { step: number }) => (step === steps.length ? outcome : undefined),
    scores: () => outcome?.scores ?? [],
    forfeit: (state: { step: number }, _seat: number, fx: Effects<unknown>) => advanceStep(state, fx),
  };
  const { tickMs } = frames[0];
  return defineGame<{ step: number }, unknown, unknown, unknown, unknown, { step: number }, unknown>({
    id: record.game,
    title,
    version: record.gameVersion,
    seats: record.seats,
    options: ANY_VALUE_SCHEMA,
    action: ANY_VALUE_SCHEMA,
    enforceActionList: false,
    describe: frames.some(({ events }) => events.some(({ text }) => text))
      ? (event) => texts.get(JSON.stringify(event))
      : undefined,
    rules:
      tickMs === undefined
        ? { ...commonRules, play: (state, _seat, _action, fx) => advanceStep(state, fx) }
        : {
            ...commonRules,
            tick: (state, _inputs, fx) => advanceStep(state, fx),
            tickMs: ({ step }) => frames[step].tickMs ?? tickMs,
          },
  });
}
