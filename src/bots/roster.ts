import type { BotFactory } from '../core/index.ts';
import { type AnyGame, GridplayError, getRuleset } from '../core/index.ts';

/** Selects a legal action uniformly at random. */
export const randomBot: BotFactory = ({ draw }) => ({
  choose: ({ actions }) => actions[draw(actions.length)],
});

const genericBots: Readonly<Record<string, () => Promise<BotFactory>>> = {
  random: async () => randomBot,
  mcts: async () => (await import('./mcts.ts')).mctsBot,
};

/** Returns the names of the bots for `game`: its own, weakest first, then the generic ones. */
export function getBotNames(game: AnyGame): string[] {
  return [...new Set([...(game.bots?.names ?? []), 'random', ...(isMctsListed(game) ? ['mcts'] : [])])];
}

export function getDefaultBotName(game: AnyGame): string {
  return game.bots?.default ?? (isMctsListed(game) ? 'mcts' : 'random');
}

export function requireBotName(game: AnyGame, name: string): void {
  const names = getBotNames(game);
  if (names.includes(name) || (name === 'mcts' && isOpenGame(game))) return;
  const detail = name === 'mcts' ? ', which cannot play a game that hides its state' : '';
  throw new GridplayError(
    'unknown-bot',
    `${game.title} has no bot "${name}"${detail}. It has ${names.join(', ')}.`,
  );
}

export async function loadBot<G extends AnyGame>(
  game: G,
  name = getDefaultBotName(game),
): Promise<BotFactory<G>> {
  requireBotName(game, name);
  const factory = game.bots?.names.includes(name)
    ? (await game.bots.load())[name]
    : await genericBots[name]();
  return factory as unknown as BotFactory<G>;
}

/** A game with one action has nothing to search, so `mcts` is not listed. It can still be requested by name. */
function isMctsListed(game: AnyGame): boolean {
  return !(Array.isArray(game.action) && game.action.length === 1) && isOpenGame(game);
}

export function isOpenGame(game: AnyGame): boolean {
  try {
    return game.open ?? getRuleset(game).open;
  } catch {
    // The game has no default options. If it is in fact hidden, the mcts factory throws.
    return true;
  }
}
