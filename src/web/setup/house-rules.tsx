import './house-rules.css';
import type { VNode } from 'preact';
import { type AnyGame, getErrorMessage, getRuleset } from '../../core/index.ts';
import { isJsonEqual, quoteValue } from '../../core/json.ts';
import type { GameKit, HouseRule } from '../games/kit.ts';
import { Checkbox, NumberField, Select } from '../ui/fields.tsx';

interface HouseRulesProps {
  readonly kit: GameKit;
  readonly options: Readonly<Record<string, unknown>>;
  /** Undefined while `options` are invalid, since `explainUnused` requires valid options. */
  readonly seatCount: number | undefined;
  /** Receives the changed option and any options that it implies. */
  onChange(changes: object): void;
}

export function HouseRules({ kit, options, seatCount, onChange }: HouseRulesProps): VNode {
  return (
    <div class="house-rules">
      {kit.houseRules?.map((rule) => {
        const note = seatCount !== undefined && rule.explainUnused?.(options, seatCount);
        return (
          <RuleField
            key={rule.option}
            rule={rule}
            note={note || undefined}
            value={options[rule.option]}
            onChange={(value) => {
              const changes = { [rule.option]: value };
              onChange(kit.inferOptions?.(changes) ?? changes);
            }}
          />
        );
      })}
    </div>
  );
}

function RuleField({
  rule,
  note,
  value,
  onChange,
}: {
  rule: HouseRule;
  note: string | undefined;
  value: unknown;
  onChange(value: unknown): void;
}): VNode {
  const { label, choices, example } = rule;
  if (choices)
    return <Select label={label} note={note} value={value} choices={choices} onChange={onChange} />;
  if (typeof value === 'boolean')
    return <Checkbox label={label} note={note} value={value} onChange={onChange} />;
  if (typeof value === 'number') return <NumberField label={label} value={value} onChange={onChange} />;
  return (
    <label class="field whole-row">
      <span>{label}</span>
      <input
        class="input"
        value={String(value ?? '')}
        placeholder={example}
        onChange={(event) => onChange(event.currentTarget.value.trim() || undefined)}
      />
    </label>
  );
}

/** Returns the URL of the set-up page of `game`, with the house rules `changes` in its fragment. */
export function buildSetupLink(game: string, mode: string, changes: object): string {
  return `/g/${game}?mode=${mode}#${encodeURIComponent(JSON.stringify(changes))}`;
}

/** Returns the validation error for `input`, phrased with the labels of `houseRules`, or undefined. */
export function findRuleError(
  game: AnyGame,
  houseRules: GameKit['houseRules'],
  input: Readonly<Record<string, unknown>>,
): string | undefined {
  const findRule = (name: string): HouseRule | undefined => houseRules?.find(({ option }) => option === name);
  try {
    const { options } = getRuleset(game, input);
    const [ineffective] = game.findIneffectiveOptions?.(options) ?? [];
    if (!ineffective) return undefined;
    const { option, cause } = ineffective;
    const condition = describeCondition(findRule(cause), options[cause]);
    return `“${findRule(option)?.label ?? option}” has no effect ${condition}.`;
  } catch (error) {
    const message = getErrorMessage(error).replace(`Bad options for ${game.title}: `, '');
    const [, option, reason] = /^(\w+)[\w.]*: ([^;]*)/.exec(message) ?? [];
    const rule = findRule(option);
    if (!rule) return message;
    return `“${rule.label}” ${reason.startsWith('must ') ? reason : `cannot be ${quoteValue(input[option])}`}.`;
  }
}

function describeCondition(rule: HouseRule | undefined, value: unknown): string {
  if (!rule) return 'with this board and these rules';
  const choice = rule.choices?.find((each) => isJsonEqual(each.value, value));
  const isFlag = !choice && typeof value === 'boolean';
  return `while “${rule.label}” is ${isFlag ? (value ? 'on' : 'off') : `“${choice?.label ?? value}”`}`;
}
