// The CPU time of the browser's main thread for an animation frame, painting included, in a phone viewport.
import { type AnyGame, Runner, seeded } from 'gridplay';
import { jungle } from 'gridplay/jungle';
import { ladders } from 'gridplay/ladders';
import { snake } from 'gridplay/snake';
import type { Page } from 'playwright-core';
import { createJungleOptions, createLaddersOptions, growSnake, playSweepStep } from './matches.ts';
import type { Probe, Task } from './probe.ts';

const importTestModule = (path: string) => import(new URL(`../../test/${path}`, import.meta.url).href);
const SLOWDOWN = 4;
const FRAMES_A_SECOND = 60;
const FRAME = { grows: 'linear', limitMs: 1000 / FRAMES_A_SECOND } as const;
const { CHROMIUM, PHONE } = await importTestModule('support/browser.ts');

const FRAME_PROBES: Record<string, Probe> = {
  'frame-snake': {
    title: 'A frame of Snake, by length',
    ...FRAME,
    unit: 'cells',
    size: 100,
    prepare: (length) => createAnimationTask(growSnake(length), playSweepStep, 140, 8),
  },
  'frame-snake-board': {
    title: 'A frame of Snake, by board',
    ...FRAME,
    complexity: 'constant',
    unit: 'cells a side',
    size: 1000,
    prepare: (side) =>
      createAnimationTask(
        startRunner(snake, { width: side, height: side }),
        (runner) => runner.tick(),
        140,
        8,
      ),
  },
  'frame-ladders': {
    title: 'A frame of Snakes & Ladders',
    ...FRAME,
    complexity: 'constant',
    unit: 'cells',
    size: 10_000,
    prepare: (cells) =>
      createAnimationTask(startRunner(ladders, createLaddersOptions(cells)), playFirst, 1200, 1),
  },
  'frame-jungle': {
    title: 'A frame of Jungle',
    ...FRAME,
    unit: 'squares',
    size: 67,
    prepare: (squares) =>
      createAnimationTask(startRunner(jungle, createJungleOptions(squares)), playFirst, 300, 4),
  },
};

export const FRAMES = CHROMIUM ? FRAME_PROBES : {};

function startRunner(game: AnyGame, options: unknown): Runner {
  return Runner.start(game, { options, random: seeded(1) });
}

function playFirst(runner: Runner): void {
  runner.play(runner.actions()[0]);
}

async function createAnimationTask<G extends AnyGame>(
  runner: Runner<G>,
  step: (runner: Runner<G>) => void,
  stepMs: number,
  steps: number,
): Promise<Task> {
  const [{ startBoardHarness, waitUntilSettled }, { buildScene }] = await Promise.all([
    importTestModule('boards/harness.ts'),
    importTestModule('boards/scene.ts'),
  ]);
  const page: Page = await (await startBoardHarness()).open(runner.game.id, buildScene(runner), {
    ...PHONE,
    deviceScaleFactor: 2,
  });
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  // A throttled thread spins, so the CPU time of its tasks includes the slowdown. It spins between them too.
  await session.send('Emulation.setCPUThrottlingRate', { rate: SLOWDOWN });
  const readCpuMs = async (): Promise<number> => {
    const { metrics } = await session.send('Performance.getMetrics');
    return 1000 * (metrics.find(({ name }) => name === 'TaskDuration')?.value ?? Number.NaN);
  };
  // Counted in frames, so that a busy machine does not change how many share the cost of a step.
  const frames = Math.round((stepMs * FRAMES_A_SECOND) / 1000);
  return async () => {
    const scenes = Array.from({ length: steps }, () => {
      step(runner);
      return { ...buildScene(runner), tickMs: 1000 };
    });
    // The app keeps one options object for a whole match.
    await page.evaluate(
      `window.options ??= ${JSON.stringify(runner.options)}; window.scenes = ${JSON.stringify(scenes)}; 0`,
    );
    await waitUntilSettled(page);
    const before = await readCpuMs();
    await page.evaluate(`(async () => {
      for (const scene of scenes) {
        board.show({ ...scene, options });
        for (let frame = 0; frame < ${frames}; frame++) await new Promise(requestAnimationFrame);
      }
    })()`);
    return ((await readCpuMs()) - before) / (frames * steps);
  };
}
