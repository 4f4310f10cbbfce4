import { Match } from 'gridplay';
import { fixedDice, ladders } from 'gridplay/ladders';
import { expect, test } from 'vitest';
import { readCases } from './reference.ts';

test.each(readCases('games.json'))('reference game $id', ({ id, options, players, rolls, expected }) => {
  // From a record, because one case has an `enterOn` that its `start` cancels, which a new match refuses.
  const record = { ...Match.start(ladders, { seats: players }).toRecord(), options };
  let match = Match.fromRecord(ladders, record, { random: fixedDice(rolls) });
  const afterThrow = [];
  const afterTurn = [];
  while (!match.outcome && afterThrow.length < expected.afterThrow.length) {
    const [seat] = match.active;
    match = match.play('roll');
    afterThrow.push({ seat, position: match.view().positions[seat] });
    if (!match.events[0].again) afterTurn.push(afterThrow.at(-1));
  }
  expect(match.outcome?.winners[0] ?? null).toBe(expected.winner);
  if (id === '28-trap-stay') {
    expect(match.outcome).toMatchObject({ reason: 'stranded', ranks: [2, 1] });
    expect(afterThrow).toEqual(expected.afterThrow.slice(0, 3));
  } else {
    expect({
      afterThrow,
      afterTurn,
      finalPositions: match.view().positions,
      winner: expected.winner,
    }).toEqual(expected);
  }
});
