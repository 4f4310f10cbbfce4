import { createDraw, pick, Runner, seeded } from 'gridplay';
import { jungle } from 'gridplay/jungle';
import { ladders } from 'gridplay/ladders';
import { snake } from 'gridplay/snake';

export function playEveryGame() {
  return [snake, ladders, jungle].map((game) => {
    const draw = createDraw(seeded('choices'));
    const match = Runner.start(game, { random: seeded('chance') });
    while (!match.outcome) match.play(pick(match.actions(), draw));
    return match.toRecord();
  });
}
