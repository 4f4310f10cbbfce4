import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { isObject } from '../../core/json.ts';
import { getBotLabel, type LocalKit } from '../games/kit.ts';
import {
  createSingleHumanSeating,
  getDefaultName,
  getPreferredBot,
  setPreferredBot,
  startLocalMatch,
} from '../local/start.ts';
import { Chips, createChoices, TextField } from '../ui/fields.tsx';
import { Form } from '../ui/form.tsx';
import { type FormProps, resolveRules, sortMultiplayerFirst } from './rule-choice.ts';
import { HouseRulesField, PresetField, useClock, useSeats } from './setup-fields.tsx';
import { useSetupState } from './use-setup-state.ts';

export function ComputerForm(props: FormProps): VNode {
  const { gameSetup, choice } = props;
  const kit = gameSetup.kit as LocalKit;
  const rules = resolveRules(gameSetup, choice, sortMultiplayerFirst(gameSetup));
  const [seats, seatsField] = useSeats(rules.seats, 2);
  const [bot, setBot] = useState(getPreferredBot(kit));
  const [goesFirst, setGoesFirst] = useSetupState('goesFirst', true);
  const [clock, clockField] = useClock(gameSetup, 'localClock');
  const botChoices = kit.game.bots?.names.map((name) => ({ value: name, label: getBotLabel(kit, name) }));

  function chooseBot(name: string): void {
    setPreferredBot(kit, name);
    setBot(name);
  }

  async function startMatch(): Promise<void> {
    startLocalMatch(kit, {
      options: rules.input,
      bots: createSingleHumanSeating(seats, goesFirst ? 0 : seats - 1, bot),
      clock,
    });
  }
  return (
    <Form submitLabel="Play" disabled={!!rules.errorMessage} onSubmit={startMatch}>
      {botChoices && <Chips label="Level" value={bot} choices={botChoices} onChange={chooseBot} />}
      <PresetField {...props} rules={rules} />
      {seatsField}
      {!gameSetup.realTime && (
        <Chips
          label="Who starts"
          value={goesFirst}
          choices={createChoices<boolean>([true, 'You'], [false, 'The computer'])}
          onChange={setGoesFirst}
        />
      )}
      {clockField}
      <HouseRulesField {...props} seatCount={seats} rules={rules} />
    </Form>
  );
}

export function DeviceForm(props: FormProps): VNode {
  const { gameSetup, choice } = props;
  const kit = gameSetup.kit as LocalKit;
  const rules = resolveRules(gameSetup, choice);
  const [seats, seatsField] = useSeats(rules.seats, 1, kit.controlHints?.length);
  const [names, setNames] = useSetupState<Record<number, string>>('names', {}, isNameMap);
  const [clock, clockField] = useClock(gameSetup, 'localClock');
  const bots = new Array<null>(seats).fill(null);

  async function startMatch(): Promise<void> {
    startLocalMatch(kit, { options: rules.input, bots, clock, names: bots.map((_, seat) => names[seat]) });
  }
  return (
    <Form submitLabel="Play" disabled={!!rules.errorMessage} onSubmit={startMatch}>
      <PresetField {...props} rules={rules} />
      {seatsField}
      <div class="house-rules">
        {bots.map((_, seat) => (
          <TextField
            key={seat}
            label={seats === 1 ? 'Your name' : `Player ${seat + 1}`}
            value={names[seat] ?? ''}
            placeholder={getDefaultName(bots, seat)}
            onChange={(name) => setNames({ ...names, [seat]: name })}
          />
        ))}
      </div>
      {kit.controlHints && <p class="muted">{kit.controlHints[seats - 1]}.</p>}
      {clockField}
      <HouseRulesField {...props} seatCount={seats} rules={rules} />
    </Form>
  );
}

function isNameMap(value: unknown): boolean {
  return isObject(value) && Object.values(value).every((name) => typeof name === 'string');
}
