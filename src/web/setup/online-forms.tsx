import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { TableSettings } from '../../client/index.ts';
import type { AnyGame } from '../../core/index.ts';
import { findPresetName } from '../games/kit.ts';
import { getClient, hasPlayer } from '../online/connection.ts';
import { PRIVATE_TABLE_NOTICE, PUBLIC_TABLE_NOTICE } from '../online/table-terms.ts';
import { navigate, useQuery } from '../shell/router.ts';
import { Checkbox, TextField } from '../ui/fields.tsx';
import { Form } from '../ui/form.tsx';
import type { GameSetup } from './game-setup.ts';
import { type FormProps, resolveRules, sortMultiplayerFirst } from './rule-choice.ts';
import { HouseRulesField, PresetField, useClock, useSeats } from './setup-fields.tsx';
import { useSetupState } from './use-setup-state.ts';

export function FriendForm(props: FormProps): VNode {
  const { gameSetup, choice } = props;
  const rules = resolveRules(
    gameSetup,
    choice,
    gameSetup.kit.game ? sortMultiplayerFirst(gameSetup) : gameSetup.presets.slice(0, 1),
  );
  const [seats, seatsField] = useSeats(rules.seats, 2);
  const [clock, clockField] = useClock(gameSetup, 'onlineClock');
  const [listed, setListed] = useLinkedFlag('listed', false);
  const [rated, setRated] = useLinkedFlag('rated', true);
  const [name, nameField] = useNewName();
  const { game } = gameSetup.kit;
  const hasHouseRules = game !== undefined && findPresetName(game, rules.options) === undefined;
  const settings: TableSettings<AnyGame> = {
    options: rules.input,
    seats,
    clock,
    listed,
    // An explicit `true` would publish the record of a host who starts alone.
    rated: rated ? undefined : false,
    onLeave: clock || gameSetup.realTime ? undefined : 'claim',
  };
  return (
    <Form
      submitLabel="Get a link"
      disabled={!!rules.errorMessage}
      onSubmit={() => createTable(gameSetup, name, settings)}
    >
      <PresetField {...props} rules={rules} />
      {seatsField}
      {clockField}
      {nameField}
      <div class="stack">
        <Checkbox
          label="Show it among the public tables"
          note={listed ? `Public: ${PUBLIC_TABLE_NOTICE}` : `Private: ${PRIVATE_TABLE_NOTICE}`}
          value={listed}
          onChange={setListed}
        />
        <Checkbox
          label="Count it for the leaderboards"
          note={`A match ${hasHouseRules ? 'under house rules' : 'with a bot'} never counts.`}
          value={rated && !hasHouseRules}
          disabled={hasHouseRules}
          onChange={setRated}
        />
      </div>
      <HouseRulesField {...props} rules={rules} />
    </Form>
  );
}

export function QuickForm(props: FormProps): VNode {
  const { gameSetup, choice } = props;
  const multiplayerPresets = gameSetup.presets.filter(({ isSolo }) => !isSolo);
  const rules = resolveRules(
    gameSetup,
    { preset: choice.preset, changes: {} },
    multiplayerPresets.length > 0 ? multiplayerPresets : undefined,
  );
  const [seats, seatsField] = useSeats(rules.seats, 2);
  const query = new URLSearchParams({ preset: rules.preset, seats: String(seats) });
  return (
    <Form
      submitLabel="Find a match"
      onSubmit={async () => navigate(`/g/${gameSetup.entry.id}/queue?${query}`)}
    >
      <p class="muted">
        Meet whoever else is looking on this server, as near to your rating as can be found. The match is
        public, and counts for the leaderboards.
      </p>
      <PresetField {...props} rules={rules} />
      {seatsField}
    </Form>
  );
}

export function ScoreForm(props: FormProps): VNode {
  const { gameSetup, choice } = props;
  const soloPresets = gameSetup.presets.filter(({ isSolo }) => isSolo);
  const rules = resolveRules(
    gameSetup,
    { preset: choice.preset, changes: {} },
    gameSetup.kit.game ? soloPresets : soloPresets.slice(0, 1),
  );
  const [name, nameField] = useNewName();
  return (
    <Form
      submitLabel="Play"
      onSubmit={() => createTable(gameSetup, name, { options: rules.input, seats: 1, rated: true })}
    >
      <p class="muted">
        Play alone on the server, where your score counts for the leaderboard. The run cannot be paused, even
        by leaving, and its replay becomes public.
      </p>
      <PresetField {...props} rules={rules} />
      {nameField}
    </Form>
  );
}

/** A persisted checkbox state. It is true if the URL's query has a parameter named `field`. */
function useLinkedFlag(field: string, initial: boolean): [boolean, (value: boolean) => void] {
  const [query, setQuery] = useQuery();
  const [storedValue, storeValue] = useSetupState(field, initial);
  function setValue(value: boolean): void {
    setQuery({ [field]: undefined });
    storeValue(value);
  }
  return [field in query || storedValue, setValue];
}

/** The name field is shown only if no player is stored. Existing players rename on the profile page. */
function useNewName(): [string, VNode | null] {
  const [name, setName] = useSetupState('name', '');
  const [isNew] = useState(!hasPlayer());
  return [
    isNew ? name.trim() : '',
    isNew ? <TextField label="Your name" value={name} placeholder="Optional" onChange={setName} /> : null,
  ];
}

async function createTable(
  { entry, kit }: GameSetup,
  name: string,
  settings: TableSettings<AnyGame>,
): Promise<void> {
  const client = await getClient();
  // Another tab may have signed in since the field was shown.
  if (name && !client.player.registered) await client.rename(name);
  const table = await client.create(kit.game ?? entry.id, settings);
  navigate(`/t/${table.id}`);
}
