import './setup.css';
import type { ComponentType, VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { GameArt } from '../games/game-art.tsx';
import { TableList } from '../online/table-list.tsx';
import { Guide } from '../play/guide.tsx';
import { ObservableValue, useValue } from '../shell/observable.ts';
import type { PageProps } from '../shell/router.ts';
import { useQuery } from '../shell/router.ts';
import { Await } from '../ui/await.tsx';
import { Button } from '../ui/button.tsx';
import { Chips } from '../ui/fields.tsx';
import { Icon, type IconName } from '../ui/icon.tsx';
import { Title } from '../ui/title.tsx';
import { type GameSetup, loadGameSetup } from './game-setup.ts';
import { ComputerForm, DeviceForm } from './local-forms.tsx';
import { FriendForm, QuickForm, ScoreForm } from './online-forms.tsx';
import { type FormProps, type Rules, useRuleChoice } from './rule-choice.ts';

interface Mode {
  readonly name: string;
  readonly label: string;
  readonly icon: IconName;
  readonly Form: ComponentType<FormProps>;
  isOffered?(gameSetup: GameSetup): boolean;
}

const canRunLocally = ({ kit }: GameSetup): boolean => kit.game !== undefined;

const MODES: readonly Mode[] = [
  { name: 'computer', label: 'Computer', icon: 'robot', Form: ComputerForm, isOffered: canRunLocally },
  { name: 'device', label: 'One device', icon: 'device', Form: DeviceForm, isOffered: canRunLocally },
  { name: 'friend', label: 'A friend', icon: 'people', Form: FriendForm },
  { name: 'quick', label: 'Quick match', icon: 'bolt', Form: QuickForm },
  {
    name: 'score',
    label: 'High score',
    icon: 'trophy',
    Form: ScoreForm,
    isOffered: ({ presets }) => presets.some(({ isSolo }) => isSolo),
  },
  {
    name: 'watch',
    label: 'Watch',
    icon: 'eye',
    Form: ({ gameSetup }) => <TableList game={gameSetup.entry.id} />,
  },
];

export function SetupPage({ params }: PageProps): VNode {
  return (
    <Await load={() => loadGameSetup(params.game)}>{(gameSetup) => <Setup gameSetup={gameSetup} />}</Await>
  );
}

function Setup({ gameSetup }: { gameSetup: GameSetup }): VNode {
  const { entry, kit } = gameSetup;
  const [query, setQuery] = useQuery();
  const [choice, setChoice] = useRuleChoice();
  const activeRules = useMemo(() => new ObservableValue<Rules | undefined>(undefined), []);
  const modes = useMemo(() => MODES.filter(({ isOffered }) => isOffered?.(gameSetup) ?? true), []);
  const mode = modes.find(({ name }) => name === query.mode) ?? modes[0];
  const choices = modes.map(({ name, icon, label }) => ({
    value: name,
    label: (
      <>
        <Icon name={icon} />
        {label}
      </>
    ),
  }));

  return (
    <div class="page setup">
      <div class="game-heading">
        <GameArt entry={entry} small />
        <div>
          <Title>{entry.title}</Title>
          <p class="muted">{entry.tagline}</p>
        </div>
      </div>
      <div class="modes">
        <Chips
          isLabelHidden
          label="How to play"
          value={mode.name}
          choices={choices}
          onChange={(name) => setQuery({ mode: name })}
        />
      </div>
      <div class="card stack">
        <mode.Form gameSetup={gameSetup} choice={choice} onChoice={setChoice} activeRules={activeRules} />
      </div>
      {kit.describeRules && (
        <section class="card stack">
          <h2>How to play</h2>
          <ActiveGuide gameSetup={gameSetup} activeRules={activeRules} />
          {entry.tools?.map(({ name, title }) => (
            <div key={name} class="row">
              <Button icon="pencil" href={`/g/${entry.id}/tools/${name}`}>
                {title}
              </Button>
            </div>
          ))}
        </section>
      )}
    </div>
  );
}

/** Describes the rules of the form, or its preset's while its house rules are invalid. */
function ActiveGuide({ gameSetup, activeRules }: Pick<FormProps, 'gameSetup' | 'activeRules'>): VNode {
  const rules = useValue(activeRules);
  const { options } = rules?.input
    ? rules
    : gameSetup.resolveOptions(rules?.preset ?? gameSetup.presets[0].name, {});
  return <Guide kit={gameSetup.kit} options={options} />;
}
