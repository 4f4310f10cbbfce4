import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { getErrorMessage } from '../../core/errors.ts';
import { Match } from '../../core/index.ts';
import type { ClockSettings } from '../../local/index.ts';
import type { GameKit } from '../games/kit.ts';
import { buildScene } from '../play/session.ts';
import { Button } from '../ui/button.tsx';
import { Chips, createNumberChoices } from '../ui/fields.tsx';
import { FileButton } from '../ui/files.tsx';
import { ErrorMessage } from '../ui/form.tsx';
import { formatClockSettings } from '../ui/format.ts';
import type { GameSetup, SeatRange } from './game-setup.ts';
import { HouseRules } from './house-rules.tsx';
import { changePreset, createSourceChoice, type FormProps, type Rules } from './rule-choice.ts';
import { useSetupState } from './use-setup-state.ts';

/** The total title length of the presets shown before "More…": about three rows on a phone. */
const MAX_VISIBLE_CHARACTERS = 48;

type RuleProps = FormProps & { readonly rules: Rules };

export function PresetField({ gameSetup, rules, activeRules, choice, onChoice }: RuleProps): VNode | null {
  const { preset, presets } = rules;
  useEffect(() => activeRules.set(rules));
  const [showsAll, setShowsAll] = useState(false);
  if (presets.length < 2) return null;
  let characterCount = 0;
  const visiblePresets = presets.filter(({ name, title }) => {
    characterCount += title.length;
    return showsAll || characterCount <= MAX_VISIBLE_CHARACTERS || name === preset;
  });
  const choices = visiblePresets.map(({ name, title }) => ({ value: name, label: title }));
  return (
    <Chips
      label="Rules"
      value={preset}
      choices={choices}
      onChange={(name) => onChoice(changePreset(gameSetup, choice, preset, name))}
    >
      {visiblePresets.length < presets.length && (
        <button type="button" class="chip more" onClick={() => setShowsAll(true)}>
          More…
        </button>
      )}
    </Chips>
  );
}

/** Returns the seat count, clamped to the range of the current rules, and its control. */
export function useSeats(
  { min, max, default: defaultCount }: SeatRange,
  minSeats: number,
  maxSeats = max,
): [number, VNode | null] {
  const [seatCount, setSeatCount] = useSetupState<number | undefined>('seats', undefined, Number.isInteger);
  const upperBound = Math.max(min, Math.min(max, maxSeats));
  const lowerBound = Math.min(upperBound, Math.max(min, minSeats));
  const seats = Math.max(lowerBound, Math.min(upperBound, seatCount ?? defaultCount));
  return [
    seats,
    lowerBound < upperBound ? (
      <Chips
        label="Players"
        value={seats}
        choices={createNumberChoices(lowerBound, upperBound)}
        onChange={setSeatCount}
      />
    ) : null,
  ];
}

/** With `seatCount`, a rule that requires more players is annotated. */
export function HouseRulesField(props: RuleProps & { readonly seatCount?: number }): VNode | null {
  const { gameSetup, rules, seatCount = rules.seats.max, choice, onChoice } = props;
  const { kit } = gameSetup;
  const { houseRules, file } = kit;
  if (!houseRules) return null;
  const { preset, changes, source, fileError } = choice;
  const isChanged = Object.values(changes).some((value) => value !== undefined);
  return (
    <>
      {source && (
        <figure class="rule-source">
          <figcaption>
            Opened from <bdi>{source.name}</bdi>
          </figcaption>
          {rules.input && <BoardPreview kit={kit} options={rules.options} />}
        </figure>
      )}
      <details>
        <summary>House rules {isChanged && <span class="tag">changed</span>}</summary>
        <div class="stack">
          <HouseRules
            kit={kit}
            options={rules.options}
            seatCount={rules.input && seatCount}
            onChange={(changed) => onChoice({ preset, source, changes: { ...changes, ...changed } })}
          />
          <div class="row">
            {file && (
              <FileButton
                onOpen={async (text, name) =>
                  onChoice({ preset, ...createSourceChoice(name, await file.read(text, name)) })
                }
                onError={(error) => onChoice({ ...choice, fileError: getErrorMessage(error) })}
              >
                {`Open a ${file.noun} file`}
              </FileButton>
            )}
            <Button disabled={!isChanged} onClick={() => onChoice({ preset, changes: {} })}>
              Reset
            </Button>
          </div>
        </div>
      </details>
      <ErrorMessage text={rules.errorMessage} />
      {fileError && (
        <div class="row">
          <Button onClick={() => onChoice({ preset, changes, source })}>Go on without this file</Button>
        </div>
      )}
    </>
  );
}

/** A non-interactive board with the initial position for `options`, which must be valid. */
function BoardPreview({ kit, options }: { kit: GameKit; options: unknown }): VNode {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!kit.game) return undefined;
    const board = kit.createBoard(element.current as HTMLElement, {});
    board.show(buildScene(Match.start(kit.game, { options }), []));
    return () => board.destroy();
  }, [JSON.stringify(options)]);
  return <div class="board-preview" ref={element} inert />;
}

const MINUTE_MS = 60_000;

const CLOCK_PRESETS: readonly ClockSettings[] = [
  { initialMs: 3 * MINUTE_MS, incrementMs: 2000 },
  { initialMs: 10 * MINUTE_MS, incrementMs: 5000 },
  { initialMs: 30 * MINUTE_MS },
  { perMoveMs: 30_000 },
  { perMoveMs: 2 * MINUTE_MS },
];

const CLOCK_CHOICES = [
  { value: undefined, label: 'None' },
  ...CLOCK_PRESETS.map((value) => ({ value, label: formatClockSettings(value) })),
];

/** Returns the clock settings stored under `field`, and their control. A real-time game has neither. */
export function useClock(
  { realTime }: GameSetup,
  field: 'localClock' | 'onlineClock',
): [ClockSettings | undefined, VNode | null] {
  const [label, setLabel] = useSetupState(field, 'None');
  if (realTime) return [undefined, null];
  const clock = CLOCK_CHOICES.find((choice) => choice.label === label)?.value;
  const setClock = (value: ClockSettings | undefined): void =>
    setLabel(value ? formatClockSettings(value) : 'None');
  return [clock, <Chips label="Clock" value={clock} choices={CLOCK_CHOICES} onChange={setClock} />];
}
