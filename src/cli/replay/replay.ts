import type { Key } from 'node:readline';
import { GridplayError, Runner, type Seat } from '../../core/index.ts';
import { loadGame } from '../games.ts';
import { printJson } from '../output.ts';
import { describeState, formatCount, formatList } from '../terminal/format.ts';
import { createLine, printLines } from '../terminal/line.ts';
import { describeLastStep, describeSteps, MatchLog } from '../terminal/match-log.ts';
import { loadRecordGame, readRecord } from '../terminal/record-file.ts';
import {
  type Board,
  buildScene,
  buildSummary,
  drawScene,
  getPrintedSize,
  Layout,
} from '../terminal/scene.ts';
import { type Frame, hasScreen, Screen, type Size } from '../terminal/screen.ts';

export interface ReplayFlags {
  readonly step?: number;
  readonly seat?: number;
  readonly game?: string;
  readonly log?: boolean;
  readonly interactive?: boolean;
  readonly json?: boolean;
}

export async function runReplayCommand(file: string, flags: ReplayFlags): Promise<void> {
  const { seat, interactive } = flags;
  if (interactive && !hasScreen()) throw new GridplayError('bad-usage', '--interactive needs a terminal.');
  const record = readRecord(file);
  const game = await (flags.game === undefined
    ? loadRecordGame(record, 'Give its module with --game FILE.')
    : loadGame(flags.game));
  // Replay is several times faster without events, and the JSON output has none.
  const runner = Runner.fromRecord(game, record, { events: !flags.json });
  const scene = buildScene(runner.at(flags.step ?? (interactive ? 0 : runner.length)), seat);
  if (flags.json) return printJson(buildSummary(game.id, runner.length, scene));

  const board = await game.textBoard?.();
  if (interactive) return runInteractiveReplay(runner, board, seat);
  const logLines = flags.log ? [...describeSteps(runner, seat, 0)] : describeLastStep(runner, seat);
  const title = `${game.title}: ${formatList(runner.names)}. ${formatCount(runner.length, 'step')}, verified.`;
  printLines([
    createLine(title, { bold: true }),
    ...logLines.map((text) => createLine(text)),
    ...drawScene(board, scene, getPrintedSize()),
    createLine(`Step ${runner.step} of ${runner.length}. ${describeState(scene)}`, { bold: true }),
  ]);
}

const STEP_DELTAS = new Map([
  ['left', -1],
  ['right', 1],
  ['up', -10],
  ['down', 10],
  ['pageup', -100],
  ['pagedown', 100],
  ['home', Number.NEGATIVE_INFINITY],
  ['end', Number.POSITIVE_INFINITY],
]);
const KEY_HELP = '←→ step · ↑↓ 10 steps · Home End · space play · q quit';
const TURN_MS = 700;

/** Shows a record in full-screen mode, with keys that move between steps. */
async function runInteractiveReplay(runner: Runner, board: Board | undefined, seat?: Seat): Promise<void> {
  const layout = new Layout(board, 2);
  let playbackTimer: NodeJS.Timeout | undefined;
  let quit: () => void;

  function draw(size: Size): Frame {
    const header = createLine(`${runner.game.title} · step ${runner.step} of ${runner.length}`, {
      bold: true,
    });
    const scene = buildScene(runner, seat);
    const footer = [
      createLine(describeState(scene), { bold: true }),
      createLine(KEY_HELP, { color: 'gray' }),
    ];
    return {
      lines: layout.arrange({ header, scene, log: MatchLog.fromMatch(runner, seat).lines, footer }, size),
    };
  }

  function playNextStep(): void {
    runner.redo();
    screen.refresh();
    playbackTimer =
      runner.step < runner.length ? setTimeout(playNextStep, runner.tickMs ?? TURN_MS) : undefined;
  }

  function press({ name = '' }: Key): void {
    const wasPlaying = playbackTimer !== undefined;
    clearTimeout(playbackTimer);
    playbackTimer = undefined;
    if (name === 'q' || name === 'escape') quit();
    else if (name === 'space' && !wasPlaying) playNextStep();
    else runner.at(Math.max(0, Math.min(runner.length, runner.step + (STEP_DELTAS.get(name) ?? 0))));
  }

  const screen = new Screen({ draw, handleKey: press });
  try {
    await screen.show(
      new Promise((resolve) => {
        quit = resolve;
      }),
    );
  } finally {
    clearTimeout(playbackTimer);
  }
}
