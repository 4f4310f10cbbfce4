import type { VNode } from 'preact';
import type { GameInfo } from '../../client/index.ts';
import { Chips } from '../ui/fields.tsx';

interface Props {
  readonly games: readonly GameInfo[];
  readonly game: GameInfo;
  onChange(id: string): void;
}

export function GamePicker({ games, game, onChange }: Props): VNode {
  const choices = games.map(({ id, title }) => ({ value: id, label: title }));
  return <Chips isLabelHidden label="Game" value={game.id} choices={choices} onChange={onChange} />;
}
