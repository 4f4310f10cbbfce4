import { createDraw, Match, seeded } from 'gridplay';
import { jungle } from 'gridplay/jungle';

export const PRESETS = [...Object.keys(jungle.presets), 'house-mix'];

/** A match from pieces such as `Ra3 eb3`: upper case is White, who moves unless the list ends in `b`. */
export function startWithPieces(pieces, options = {}, game = jungle) {
  const { width, height } = Match.start(game, { options }).view();
  const rows = Array.from({ length: height }, () => Array(width).fill('.'));
  const words = pieces.split(' ');
  const turn = words.at(-1) === 'b' ? words.pop() : 'w';
  for (const word of words) rows[height - Number(word.slice(2))][word.charCodeAt(1) - 97] = word[0];
  const placement = rows.map((row) => row.join('').replace(/\.+/g, (gap) => gap.length)).join('/');
  return Match.start(game, { options: { ...options, fen: `${placement} ${turn}` } });
}

export function playMoves(match, actions) {
  return actions.split(' ').reduce((current, action) => current.play(action), match);
}

/** Returns the code and message of the error that `action` throws, or undefined if it is legal. */
export function getRefusal(match, action) {
  try {
    match.play(action);
    return undefined;
  } catch ({ code, message }) {
    return { code, message };
  }
}

export function listTargets(match, from) {
  return match
    .actions()
    .filter((action) => action.startsWith(from))
    .map((action) => action.slice(from.length))
    .sort()
    .join(' ');
}

/** Plays random moves and prefers captures, to exercise the capture rules. */
export function playRandomMoves(match, steps, seed) {
  const draw = createDraw(seeded(seed));
  let current = match;
  while (!current.outcome && current.step < steps) {
    const { pieces } = current.view();
    const actions = current.actions();
    const captures = actions.filter((action) => pieces.some(({ square }) => action.endsWith(square)));
    const choices = captures.length > 0 ? captures : actions;
    current = current.play(choices[draw(choices.length)]);
  }
  return current;
}
