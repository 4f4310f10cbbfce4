import { Match, Runner } from 'gridplay';
import { jungle } from 'gridplay/jungle';
import { describe, expect, test } from 'vitest';
import { Engine } from '../../dist/games/jungle/engine/engine.js';
import { Evaluation } from '../../dist/games/jungle/engine/evaluation.js';
import { getEvaluationTables } from '../../dist/games/jungle/engine/evaluation-tables.js';
import { getPatterns, Patterns, unpackScore } from '../../dist/games/jungle/engine/learned/patterns.js';
import { LEARNED_PRESETS, RACE_UNIT } from '../../dist/games/jungle/engine/learned/terms.js';
import { Line } from '../../dist/games/jungle/engine/line.js';
import type { JungleState } from '../../dist/games/jungle/state.js';
import { jungleThicket } from '../../examples/jungle-thicket.ts';
import { fitWeights } from '../../training/jungle/fit.ts';
import {
  BASE,
  buildSample,
  isSampleFile,
  RACES,
  SAMPLE_LENGTH,
  TARGET,
  TARGET_SCALE,
  toWinChance,
} from '../../training/jungle/samples.ts';
import { assignTargets, runSelfPlay } from '../../training/jungle/self-play.ts';
import { playRandomMoves, startWithPieces } from './positions.ts';

const getState = (match): JungleState => Runner.fromRecord(match.game, match.toRecord()).simulation.state;
const createState = (fen) => getState(Match.start(jungle, { options: { fen } }));
const getLearnedScore = ({ position }, patterns = getPatterns(position)) =>
  unpackScore(patterns.computeSum(position), position.turn);

describe('the learned evaluation', () => {
  test.each(LEARNED_PRESETS)('its incremental sum under %s equals a full recomputation', (preset) => {
    const match = Match.start(jungle, { options: { preset } });
    const state = getState(match);
    const { position } = state;
    const patterns = getPatterns(position);
    const line = new Line(position, state, new Evaluation(getEvaluationTables(position.tables)), patterns);
    for (const { action } of playRandomMoves(match, 120, preset).toRecord().steps) {
      line.makeMove(state.findMove(action));
      expect(line.current.patternSum).toBe(patterns.computeSum(position));
    }
  });

  test('a position scores the same in a mirror, and with the colours swapped', () => {
    const swapCase = (letter) => (letter < 'a' ? letter.toLowerCase() : letter.toUpperCase());
    const seen = new Set();
    for (let steps = 20; steps < 60; steps++) {
      const { fen } = playRandomMoves(Match.start(jungle), steps, steps).state;
      const [placement, turn] = fen.split(' ');
      const ranks = placement.split('/');
      const mirrored = `${ranks.map((rank) => [...rank].reverse().join('')).join('/')} ${turn}`;
      const swapped = `${ranks.toReversed().join('/').replace(/[a-z]/gi, swapCase)} ${turn === 'w' ? 'b' : 'w'}`;
      const points = getLearnedScore(createState(fen));
      expect([getLearnedScore(createState(mirrored)), getLearnedScore(createState(swapped))]).toEqual([
        points,
        points,
      ]);
      seen.add(points);
    }
    expect(seen.size).toBeGreaterThan(20);
  });

  test.each([
    ['other flags', Match.start(jungle, { options: { lionJump: { vertical: false } } })],
    ['a variant in the options', Match.start(jungle, { options: { variant: { without: ['cannot-swim'] } } })],
    ['a variant in code', Match.start(jungleThicket)],
    ['an animal twice', startWithPieces('La1 Lb1 ea9')],
  ])('it is disabled with %s', (_, match) => {
    expect(getPatterns(getState(match).position)).toBeUndefined();
  });

  test('it beats the handwritten evaluation', () => {
    const wins = [0, 0];
    const engines = [new Engine(12), new Engine(12)];
    for (let game = 0; game < 20; game++) {
      const state = getState(playRandomMoves(Match.start(jungle), 4, game >> 1));
      while (!state.getEnding()) {
        const player = state.turn ^ (game & 1);
        state.play(
          engines[player].findBestMove(state, { nodes: 1000, usesHandwrittenOnly: player === 1 }).action,
        );
      }
      const { winner } = state.getEnding();
      if (winner !== null) wins[winner ^ (game & 1)]++;
    }
    expect(wins[0]).toBeGreaterThan(3 * wins[1]);
  });
});

describe('the trainer', () => {
  test('a target includes the result, but not across a random move', () => {
    const createPly = (isRandom) => ({ chance: 0.5, sample: Array(SAMPLE_LENGTH).fill(0), isRandom });
    const samples = assignTargets([createPly(false), createPly(true), createPly(false), createPly(false)], 0);
    const lastFirst = samples.filter((_, index) => index % SAMPLE_LENGTH === TARGET);
    expect([...lastFirst]).toEqual([9500, 950, 5000, 5000]);
  });

  test('self-play is deterministic for a seed, and its targets correlate with the score', () => {
    const games = runSelfPlay('test', 100);
    const played = Array.from({ length: 20 }, () => [...games.next().value]);
    expect([...runSelfPlay('test', 100).next().value]).toEqual(played[0]);
    const numbers = played.flat();
    const agreements = numbers
      .map((_, start) => start)
      .filter((start) => start % SAMPLE_LENGTH === 0 && Math.abs(numbers[start + BASE]) > 500)
      .map((start) => numbers[start + BASE] > 0 === numbers[start + TARGET] > TARGET_SCALE / 2);
    expect(agreements.filter(Boolean).length).toBeGreaterThan(0.8 * agreements.length);
  });

  test('a sample file must consist of complete samples', () => {
    const bytes = new Uint8Array(runSelfPlay('test', 100).next().value.buffer);
    const others = [bytes.slice(0, 0), bytes.slice(0, -2), bytes.map(() => 'a'.charCodeAt(0))];
    expect([bytes, ...others].map(isSampleFile)).toEqual([true, false, false, false]);
  });

  test('the engine reproduces the trainer’s prediction from fitted weights', () => {
    const state = createState('7/2d1c2/1l1pwt1/e6/1r3R1/3E3/1TW2L1/2C1D2/7 b');
    const sample = buildSample(state.position, 0).with(TARGET, 0.2 * TARGET_SCALE);
    const { weights, errors } = fitWeights(new Int16Array(Array(1000).fill(sample).flat()), {
      epochs: 600,
      decay: 0.001,
    });
    expect(errors[1]).toBeLessThan(errors[0] / 10);
    const patterns = new Patterns(weights, 0);
    const handwritten = sample[BASE] + (sample[RACES] * patterns.raceWeight) / RACE_UNIT;
    expect(toWinChance(handwritten)).toBeGreaterThan(0.5);
    expect(toWinChance(handwritten + getLearnedScore(state, patterns))).toBeCloseTo(0.2, 1);
  });
});
