import elephant from 'virtual:noto/elephant';
import die from 'virtual:noto/game-die';
import ladder from 'virtual:noto/ladder';
import lion from 'virtual:noto/lion';
import mouse from 'virtual:noto/mouse-face';
import puzzle from 'virtual:noto/puzzle-piece';
import apple from 'virtual:noto/red-apple';
import snake from 'virtual:noto/snake';
import star from 'virtual:noto/star';
import type { ComponentType } from 'preact';
import { GridplayError } from '../../core/errors.ts';
import { humanizeName } from '../ui/format.ts';
import { getCachedTitle } from './hosted.ts';
import type { GameKit, LocalKit } from './kit.ts';

export interface GameEntry {
  readonly id: string;
  readonly title: string;
  readonly tagline: string;
  /** Image URLs: the game's icon, then up to two decorations. */
  readonly art: readonly string[];
  readonly hue: number;
  load(): Promise<GameKit>;
  readonly tools?: readonly GameTool[];
}

/** A game-specific page, at `/g/GAME/tools/NAME`. */
export interface GameTool {
  readonly name: string;
  readonly title: string;
  load(): Promise<ComponentType>;
}

/** The built-in games. Each has a directory here, with its `kit.ts` and its worker's `jobs.ts`. */
export const GAMES: readonly GameEntry[] = [
  {
    id: 'snake',
    title: 'Snake',
    tagline: 'Eat, grow, and mind your own tail.',
    art: [snake, star, apple],
    hue: 130,
    load: async () => (await import('./snake/kit.ts')).kit,
  },
  {
    id: 'ladders',
    title: 'Snakes & Ladders',
    tagline: 'Roll the die, climb, slide, and race to the top.',
    art: [die, ladder, snake],
    hue: 78,
    load: async () => (await import('./ladders/kit.ts')).kit,
    tools: [
      {
        name: 'editor',
        title: 'Board editor',
        load: async () => (await import('./ladders/editor-page.tsx')).EditorPage,
      },
    ],
  },
  {
    id: 'jungle',
    title: 'Jungle',
    tagline: 'Animal chess: the rat beats the elephant.',
    art: [lion, mouse, elephant],
    hue: 178,
    load: async () => (await import('./jungle/kit.ts')).kit,
  },
];

/** An `id` that is not in `GAMES` is assumed to be a game that the server hosts. */
export function getGameEntry(id: string, title = getCachedTitle(id) ?? humanizeName(id)): GameEntry {
  return (
    GAMES.find((entry) => entry.id === id) ?? {
      id,
      title,
      tagline: 'Hosted on this server.',
      art: [puzzle],
      hue: 310,
      load: async () => (await import('../generic/kit.ts')).loadHostedKit(id),
    }
  );
}

export async function loadLocalKit(id: string): Promise<LocalKit> {
  const kit = await getGameEntry(id)
    .load()
    .catch((error) => {
      if (error.code !== 'unknown-game') throw error;
    });
  if (kit?.game) return kit as LocalKit;
  throw new GridplayError('no-rules', `This app does not have the rules of the game "${id.slice(0, 40)}".`);
}
