import { jungle } from 'gridplay/jungle';
import { waitUntil } from '../support/server.ts';

/** The first side's lion is two moves from the den, and the second side could take it. */
export const NEAR_DEN_FEN = '7/1e5/2L4/7/7/7/7/r6/6C w';
/** From `NEAR_DEN_FEN`: the lion enters a trap, the elephant fails to capture it, and the lion enters the den. */
export const BLUNDER_MOVES = ['c7d7', 'a2a3', 'd7d8', 'a3a4', 'd8d9'];

/** A public, rated match of Jungle between two clients, which `loser` resigns after two moves. */
export async function playRatedMatch(winner, loser) {
  const first = await winner.create(jungle, { listed: true });
  const second = await loser.join(first.id, jungle);
  await first.play('a3a4');
  await waitUntil(second, ({ step }) => step === 1);
  await second.play('a7a6');
  await second.resign();
  await waitUntil(first, ({ info }) => info.ratingChanges);
  return first;
}
