import * as fc from 'fast-check';
import { Match, seeded } from 'gridplay';
import { DIRECTIONS, snake } from 'gridplay/snake';
import { expect, test } from 'vitest';
import { Animator } from '../../dist/boards/snake/animator.js';
import { createCamera } from '../../dist/boards/snake/camera.js';
import { getHeadPoints } from '../../dist/boards/snake/snake-art.js';
import { buildScene } from './scene.ts';

const TICK_MS = 100;
const FRAME_MS = 10;

function startMatch(options) {
  return Match.start(snake, { options: { tickMs: TICK_MS, spawn: 'none', ...options }, random: seeded(1) });
}

const startStraightMatch = (width = 400) =>
  startMatch({ width, height: 9, starts: [{ x: 3, y: 4, heading: 'right' }] });
const getHeads = (animator, now) => getHeadPoints(animator.motions[0].getPose(now));
const buildPredictedScene = (match, action) =>
  buildScene(match, { predicted: { view: match.play(action).view(), step: match.step + 1 } });

/** The distance that the head moves in each frame, when tick i arrives `delays[i]` milliseconds late. */
function measureFrameDistances(delays) {
  let match = startStraightMatch();
  const animator = new Animator(buildScene(match));
  const positions = [];
  for (let now = 0; match.step < delays.length; now += FRAME_MS) {
    while (now >= match.step * TICK_MS + delays[match.step]) {
      match = match.play('right');
      animator.advance(buildScene(match), now);
    }
    positions.push(getHeads(animator, now)[0].x);
  }
  return positions.slice(1).map((x, frame) => x - positions[frame]);
}

test('with no jitter a snake moves the same distance in every frame', () => {
  for (const distance of measureFrameDistances(new Array(20).fill(0)))
    expect(distance).toBeCloseTo(FRAME_MS / TICK_MS);
});

test('once the jitter buffer has adapted, a snake neither stalls nor jumps', async () => {
  await fc.assert(
    fc.property(fc.array(fc.integer({ min: 0, max: 60 }), { minLength: 8, maxLength: 8 }), (delays) => {
      const later = measureFrameDistances([0, 60, 0, 60, ...delays]).slice(50);
      expect(Math.min(...later)).toBeGreaterThan((0.4 * FRAME_MS) / TICK_MS);
      expect(Math.max(...later)).toBeLessThan((1.6 * FRAME_MS) / TICK_MS);
    }),
  );
});

test('a turn in mid-tick shows on the next frame, without a jump, and keeps the tick’s deadline', () => {
  const match = startStraightMatch();
  const animator = new Animator(buildScene(match));
  animator.advance(buildPredictedScene(match, 'right'), 0);
  const [before] = getHeads(animator, 50);
  animator.advance(buildPredictedScene(match, 'up'), 50);
  expect(before).toEqual({ x: 3.5, y: 4 });
  expect(getHeads(animator, 50)).toEqual([before]);
  expect(getHeads(animator, 66)[0].y).toBeLessThan(3.75);
  expect(animator.motions[0].getPose(TICK_MS).head).toBe(0);
  expect(getHeads(animator, animator.endTime)[0].x).toBeCloseTo(3, 1);
});

test('a predicted crash can still be steered out of, and only a confirmed one has a death', () => {
  const match = startStraightMatch(5).play('right');
  const animator = new Animator(buildScene(match));
  animator.advance(buildPredictedScene(match, 'right'), 0);
  expect(animator.effects).toEqual([]);
  animator.advance(buildPredictedScene(match, 'up'), 50);
  expect(getHeads(animator, 1000)[0].y).toBeCloseTo(3);
  animator.advance(buildScene(match.play('right')), 1000);
  expect(animator.deathTimes.get(0)).toBe(1000);
  expect(getHeads(animator, 2000)[0].y).toBeCloseTo(4);
});

test('a head that wraps leaves by one edge while it enters by the other', () => {
  const match = startMatch({
    boundary: 'wrap',
    width: 9,
    height: 9,
    starts: [{ x: 8, y: 4, heading: 'right' }],
  });
  const animator = new Animator(buildScene(match));
  animator.advance(buildScene(match.play('right')), 0);
  expect(getHeads(animator, TICK_MS / 2)).toEqual([
    { x: -0.5, y: 4 },
    { x: 8.5, y: 4 },
  ]);
});

test('a head goes into one end of a portal while it comes out of the other', () => {
  const match = startMatch({ maze: ['...>1...', '........', '..1.....'] });
  const animator = new Animator(buildScene(match));
  animator.advance(buildScene(match.play('right')), 0);
  expect(getHeads(animator, TICK_MS / 2)).toEqual([
    { x: 2.5, y: 2 },
    { x: 3.5, y: 0 },
  ]);
});

test('for any moves, a snake is drawn as short straight lines and ends at its body in the view', async () => {
  const maze = ['1......', '...>...', '.....2.', '.2...1.', '.......'];
  const moves = fc.array(fc.tuple(fc.constantFrom(...DIRECTIONS), fc.constantFrom(...DIRECTIONS)), {
    size: 'medium',
  });
  await fc.assert(
    fc.property(moves, fc.integer({ min: 1, max: 3 }), (turns, startLength) => {
      let match = startMatch({ maze, boundary: 'wrap', spawn: 'weighted', foodCount: 3, startLength });
      const animator = new Animator(buildScene(match));
      const invalidLines = [];
      for (const [firstInput, action] of turns) {
        if (match.outcome) break;
        const now = match.step * TICK_MS;
        for (const [delay, choice] of [
          [0, firstInput],
          [40, action],
        ]) {
          animator.advance(buildPredictedScene(match, choice), now + delay);
          const { trail, head, tail } = animator.motions[0].getPose(now + delay + 20);
          trail.forEachLine(head, tail, (x0, y0, x1, y1) => {
            if ((x0 !== x1 && y0 !== y1) || Math.hypot(x1 - x0, y1 - y0) > 1)
              invalidLines.push([x0, y0, x1, y1]);
          });
        }
        match = match.play(action);
      }
      animator.advance(buildScene(match), match.step * TICK_MS);
      const { trail, head, tail } = animator.motions[0].getPose(animator.endTime);
      expect(invalidLines).toEqual([]);
      expect(trail.cells.slice(head, tail + 1)).toEqual(match.view().snakes[0].body);
    }),
  );
});

test('an undo, a seek and another board are not animated', () => {
  const later = Array.from({ length: 9 }).reduce((match) => match.play('right'), startStraightMatch());
  const animator = new Animator(buildScene(later.at(2)));
  const others = [later.at(3), later.at(1), later, startStraightMatch(50).play('right').play('right')];
  expect(others.map((match) => animator.canAnimateTo(buildScene(match)))).toEqual([
    true,
    false,
    false,
    false,
  ]);
});

test('the camera shows the whole board if it fits, and otherwise follows the focus within the edges', () => {
  const container = { width: 340, height: 500 };
  const huge = { width: 10_000, height: 10_000 };
  expect(createCamera({ width: 17, height: 15 }, container, 3, { x: 9, y: 9 })).toMatchObject({
    x: 0,
    y: 0,
    width: 17,
    cellPx: 60,
    isScrolling: false,
  });
  expect(createCamera(huge, container, 1, { x: 5000, y: 2 })).toMatchObject({
    x: 4992,
    y: 0,
    width: 17,
    isScrolling: true,
  });
  expect(createCamera(huge, container, 1, { x: 9999, y: 9999 })).toMatchObject({ x: 9983, y: 9975 });
});
