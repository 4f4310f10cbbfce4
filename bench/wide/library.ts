// Jobs that run in this process, through the public API.
import { createDraw, Match, Runner, seeded } from 'gridplay';
import { buildBotTurn, loadBot } from 'gridplay/bots';
import { hint, jungle, perft } from 'gridplay/jungle';
import { analyze, ladders, makeBoard, parseBoard } from 'gridplay/ladders';
import { type Direction, snake } from 'gridplay/snake';
import {
  createJungleOptions,
  createLaddersOptions,
  growSnake,
  playLongLadders,
  playSweepStep,
} from './matches.ts';
import type { Probe } from './probe.ts';

const RECORD = { unit: 'steps', size: 100_000 };
const LADDERS_BOARD = { unit: 'cells', size: 100_000 };
const JUNGLE_BOARD = { unit: 'squares', size: 67 };

export const LIBRARY: Record<string, Probe> = {
  'open-record': {
    title: 'Open and verify a record',
    ...RECORD,
    complexity: 'linear',
    prepare(steps) {
      const text = JSON.stringify(playLongLadders(steps).toRecord());
      return () => void Match.fromRecord(ladders, JSON.parse(text));
    },
  },
  scrub: {
    title: 'Scrub to 100 random steps',
    ...RECORD,
    complexity: 'constant',
    prepare(steps) {
      const match = Match.fromRecord(ladders, playLongLadders(steps).toRecord());
      // The first undo creates the checkpoints. The `first-undo` probe measures that cost.
      match.undo().view();
      const draw = createDraw(seeded(1));
      return () => repeat(100, () => match.at(draw(steps)).view());
    },
  },
  'first-undo': {
    title: 'Play a match, then undo once',
    ...RECORD,
    complexity: 'linear',
    prepare: (steps) => () => void playLongLadders(steps).undo().view(),
  },
  undo: {
    title: 'Undo twice and play on, 100 times',
    ...RECORD,
    complexity: 'constant',
    prepare(steps) {
      const runner = playLongLadders(steps);
      runner.undo().view();
      return () => repeat(100, () => runner.undo().undo().play('roll').play('roll'));
    },
  },
  'snake-board': {
    title: 'Snake: start, and 1,000 ticks with a view each',
    unit: 'cells a side',
    size: 3000,
    complexity: 'constant',
    prepare: (side) => () => {
      const runner = Runner.start(snake, {
        options: { width: side, height: side, boundary: 'wrap' },
        random: seeded(1),
      });
      repeat(1000, () => runner.tick().view());
    },
  },
  'snake-growth': {
    title: 'Snake: grow by a cell a tick',
    unit: 'cells',
    size: 10_000,
    complexity: 'linear',
    prepare: (length) => () => playSweepStep(growSnake(length)),
  },
  'snake-bot': {
    title: 'Snake: 100 moves of the `flood` bot',
    unit: 'cells',
    size: 1000,
    complexity: 'linear',
    async prepare(cells) {
      const side = Math.round(Math.sqrt(cells));
      const flood = await loadBot(snake, 'flood');
      return async () => {
        const runner = Runner.start(snake, { options: { width: side, height: side }, random: seeded(1) });
        const bot = await flood({ ruleset: runner.ruleset, seat: 0, draw: createDraw(seeded(1)) });
        repeat(
          100,
          () =>
            runner.outcome ?? runner.play(bot.choose(buildBotTurn(runner.simulation, 0, {})) as Direction),
        );
      };
    },
  },
  'ladders-board': {
    title: 'Ladders: read a board file, and play it out',
    ...LADDERS_BOARD,
    complexity: 'linear',
    prepare(cells) {
      const text = makeBoard(createLaddersOptions(cells), 'csv');
      return async () => {
        const { options } = await parseBoard(text);
        const runner = Runner.start(ladders, { options, random: seeded(1) });
        while (!runner.outcome) runner.play('roll');
      };
    },
  },
  'ladders-analysis': {
    title: 'Ladders: analyse a board',
    unit: 'cells',
    size: 10_000,
    complexity: 'linear',
    prepare: (cells) => () => void analyze(createLaddersOptions(cells)),
  },
  'jungle-variant': {
    title: 'Jungle: compile a variant, and count its moves',
    ...JUNGLE_BOARD,
    complexity: 'linear',
    prepare(squares) {
      const { variant } = createJungleOptions(squares);
      let titleCounter = 0;
      // A new title each time, or the compiled rules would be reused.
      return () =>
        void perft(
          Match.start(jungle, { options: { variant: { ...variant, title: `${++titleCounter}` } } }),
          1,
        );
    },
  },
  'jungle-hint': {
    title: 'Jungle: a hint of 20,000 nodes on that variant',
    ...JUNGLE_BOARD,
    complexity: 'linear',
    prepare(squares) {
      const match = Match.start(jungle, { options: createJungleOptions(squares) });
      return async () => {
        await hint(match, { nodes: 20_000 });
      };
    },
  },
};

function repeat(times: number, run: () => unknown): void {
  for (let time = 0; time < times; time++) run();
}
