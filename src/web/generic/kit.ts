import type { Board, BoardFactory } from '../../boards/board.ts';
import { type AnyGame, getErrorMessage } from '../../core/index.ts';
import type { GameCode } from '../../protocol/reports.ts';
import { fetchGameCode, fetchHostedGame } from '../games/hosted.ts';
import type { GameKit } from '../games/kit.ts';
import { addBasePath } from '../shell/router.ts';
import { createInspector } from './inspector.ts';

/** Builds a kit from the modules that the server publishes for game `id`. `?inspect` selects the inspector. */
export async function loadHostedKit(id: string): Promise<GameKit> {
  const [code, { realTime }] = await Promise.all([fetchGameCode(id), fetchHostedGame(id)]);
  if (code.problems) reloadOnChange(id, code);
  const problems = [...(code.problems ?? [])];
  async function importDefault<T>(path: string | undefined): Promise<T | undefined> {
    try {
      return path && (await import(/* @vite-ignore */ addBasePath(path))).default;
    } catch (error) {
      console.error(error);
      if (code.problems) problems.push(String(error));
      return undefined;
    }
  }
  const usesCustomBoard = !new URLSearchParams(location.search).has('inspect');
  const [game, board] = await Promise.all([
    importDefault<AnyGame>(code.rules),
    importDefault<BoardFactory>(usesCustomBoard ? code.board : undefined),
  ]);
  if (board && code.style) addStyle(addBasePath(code.style));
  return {
    // As on the server, a game without presets has one.
    game: game && { ...game, presets: game.presets ?? { standard: { title: 'Standard', options: {} } } },
    rulesUrl: code.rules && addBasePath(code.rules),
    createBoard: board
      ? withFallback(board)
      : (element, settings) => createInspector(element, problems, settings),
    canUndo: true,
    controlHints: realTime ? ['Use the keys or buttons of the board'] : undefined,
  };
}

/** Replaces a board that throws with the inspector, so that the match can continue. */
function withFallback(createBoard: BoardFactory): BoardFactory {
  return (element, settings) => {
    let board: Board | undefined;
    return {
      show(scene) {
        try {
          board ??= createBoard(element, settings);
          board.show(scene);
        } catch (error) {
          console.warn(error);
          board?.destroy();
          board = createInspector(element, [`The board broke down: ${getErrorMessage(error)}`], settings);
          board.show(scene);
        }
      },
      settled: async () => board?.settled(),
      destroy: () => board?.destroy(),
    };
  };
}

function addStyle(href: string): void {
  if (document.querySelector(`link[href="${href}"]`)) return;
  document.head.append(Object.assign(document.createElement('link'), { rel: 'stylesheet', href }));
}

const POLL_INTERVAL_MS = 500;
const watchedGameIds = new Set<string>();

/** In development, polls the server and reloads the page when the code of game `id` differs from `loadedCode`. */
async function reloadOnChange(id: string, loadedCode: GameCode): Promise<void> {
  if (watchedGameIds.has(id)) return;
  watchedGameIds.add(id);
  for (let code = loadedCode; JSON.stringify(code) === JSON.stringify(loadedCode);) {
    await new Promise((resolve) => setTimeout(resolve, POLL_INTERVAL_MS));
    code = await fetchGameCode(id).catch(() => loadedCode);
  }
  location.reload();
}
