import { printJson } from '../output.ts';
import { runWithSignalHandler } from '../signals.ts';
import { describeState } from '../terminal/format.ts';
import { createLine, printLines, renderLine } from '../terminal/line.ts';
import { buildSummary, drawScene, getPrintedSize } from '../terminal/scene.ts';
import { getWindowSize, hasScreen } from '../terminal/screen.ts';
import type { PlayFlags } from './flags.ts';
import { LineMode } from './line-mode.ts';
import { ScreenMode } from './screen-mode.ts';
import type { Session } from './session.ts';

export async function runPlayCommand(game: string | undefined, flags: PlayFlags): Promise<void> {
  const isFullScreen = hasScreen() && !flags.plain && !flags.json;
  const session = await openSession(game, flags, isFullScreen);
  if (session) await runWithSignalHandler(() => playAndClose(session, flags, isFullScreen));
}

async function playAndClose(session: Session, flags: PlayFlags, isFullScreen: boolean): Promise<void> {
  try {
    await (isFullScreen ? new ScreenMode(session) : new LineMode(session, Boolean(flags.json))).run();
    showResult(session, flags, isFullScreen);
  } finally {
    const exitMessages = (await session.close()).map((text) => createLine(text));
    if (!flags.json) printLines(exitMessages);
    else for (const line of exitMessages) console.error(renderLine(line));
  }
}

async function openSession(
  game: string | undefined,
  flags: PlayFlags,
  isFullScreen: boolean,
): Promise<Session | undefined> {
  const { server, join, quick, watch } = flags;
  const isLink = /^https?:\/\//i.test(game ?? '');
  if (isLink || server !== undefined || join !== undefined || quick || typeof watch === 'string') {
    const { openOnlineSession } = await import('./online/open.ts');
    return isLink ? openOnlineSession(undefined, game, flags) : openOnlineSession(game, undefined, flags);
  }
  return (await import('./local/open.ts')).openLocalSession(game, flags, isFullScreen);
}

/** Leaving the alternate screen erases it, so a finished match is printed again. */
function showResult(
  { gameId, scene, board, hasHiddenViews }: Session,
  flags: PlayFlags,
  isFullScreen: boolean,
): void {
  if (flags.json) printJson(buildSummary(gameId, scene.step, scene));
  else if (scene.outcome) {
    const { columns, rows } = isFullScreen ? getWindowSize() : getPrintedSize();
    const boardLines = hasHiddenViews
      ? []
      : drawScene(board, scene, { columns, rows: Math.max(1, rows - 4) });
    printLines([...boardLines, createLine(describeState(scene), { bold: true })]);
  }
}
