import { readFileSync } from 'node:fs';
import { Match } from 'gridplay';
import { checkGame } from 'gridplay/testkit';
import { describe, expect, test } from 'vitest';
import { battleship } from '../../examples/battleship.ts';
import { lightCycles } from '../../examples/light-cycles.ts';
import { ticTacToe } from '../../examples/tic-tac-toe.ts';

describe('tic-tac-toe', () => {
  test('satisfies the contract, in under 40 lines', () => {
    expect(checkGame(ticTacToe).finished).toBe(10);
    expect(readFileSync(new URL(ticTacToe.module), 'utf8').split('\n').length).toBeLessThan(40);
  });

  test('has the 958 known endings: 626 for X, 316 for O and 16 draws', () => {
    const seen = new Set();
    const endings = { 0: 0, 1: 0, draw: 0 };
    const visit = (match) => {
      const key = JSON.stringify(match.state);
      if (seen.has(key)) return;
      seen.add(key);
      if (match.outcome) endings[match.outcome.winners[0] ?? 'draw']++;
      for (const cell of match.actions()) visit(match.play(cell));
    };
    visit(Match.start(ticTacToe));
    expect(endings).toEqual({ 0: 626, 1: 316, draw: 16 });
  });
});

describe('Battleship', () => {
  const placeFleet = (match, seat) =>
    [0, 8, 16, 24].reduce((next, cell) => next.play({ place: cell, down: false }, seat), match);

  test('satisfies the contract, and hides every part of a ship that has not been hit', () => {
    const disguise = ({ seas }, viewer) => {
      for (const sea of seas.filter((_, owner) => owner !== viewer)) {
        sea.ships = sea.ships.map((ship) => ship.map((cell) => (sea.shots.includes(cell) ? cell : 99)));
      }
    };
    expect(checkGame(battleship, { playouts: 2, disguise }).finished).toBe(2);
  });

  test('both seats place at once, inside the sea and without overlap', () => {
    const match = Match.start(battleship).play({ place: 0, down: false }, 1);
    expect(match.active).toEqual([0, 1]);
    expect(() => match.play({ place: 5, down: false }, 0)).toThrow('not allowed');
    expect(() => match.play({ place: 3, down: true }, 1)).toThrow('not allowed');
    expect(() => match.play({ fire: 3 }, 0)).toThrow('not allowed');
    expect(match.play('scatter', 1).active).toEqual([0]);
  });

  test('a ship shows once it has sunk, and the last one ends the match', () => {
    let match = placeFleet(placeFleet(Match.start(battleship), 0), 1);
    const results = [24, 25, 0, 1, 2, 3, 8, 9, 10, 16, 17, 18].map((fire, turn) => {
      match = match.play({ fire });
      const [{ result }] = match.events;
      if (turn === 1) expect(match.view().seas.map(({ ships }) => ships)).toEqual([[], [[24, 25]]]);
      if (!match.outcome) match = match.play({ fire: 63 - turn });
      return result;
    });
    expect(results.join(' ')).toBe('hit sunk hit hit hit sunk hit hit sunk hit hit sunk');
    expect(match.outcome).toMatchObject({ winners: [0], reason: 'fleet-sunk' });
  });
});

describe('light cycles', () => {
  const playTicks = (ticks) => {
    let match = Match.start(lightCycles);
    for (let tick = 0; !match.outcome; tick++) match = match.tick(ticks[tick]);
    return match;
  };

  test.each([2, 3, 4])('satisfy the contract with %i seats', (seats) => {
    expect(checkGame(lightCycles, { seats, playouts: 4 }).finished).toBe(4);
  });

  test('two that reach the edge together draw, and a reverse is ignored', () => {
    expect(playTicks([['left', 'right']]).outcome).toMatchObject({ winners: [], scores: [20, 20] });
  });

  test('a cycle crashes into its own wall', () => {
    const match = playTicks(['right', 'up', 'left', 'down'].map((heading) => [heading, null]));
    expect([match.step, match.outcome.winners]).toEqual([4, [1]]);
  });

  test('two that enter one cell both crash', () => {
    const match = playTicks([
      ['down', 'up'],
      ['down', 'left'],
      ['right', null],
    ]);
    expect(match.outcome).toMatchObject({ winners: [], scores: [9, 9] });
  });
});
