import { createHash } from 'node:crypto';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import type { FastifyInstance } from 'fastify';
import { type AnyGame, getErrorMessage, getRuleset } from '../../core/index.ts';
import { isBuiltInModule } from '../../loader/import-module.ts';
import type { GameCode } from '../../protocol/reports.ts';
import { refuse } from '../../service/errors.ts';
import type { GameCatalog } from '../../service/game-catalog.ts';
import type { Logger } from '../../service/monitoring.ts';
import type { Bundle } from './game-bundle.ts';
import { IMMUTABLE_CACHE_CONTROL } from './web-app.ts';

interface BundleFile {
  readonly type: string;
  readonly text: string;
  readonly gzipped: Buffer;
}

/** Serves the rules and boards of the operator's games to the web app. */
export function registerGameCodeRoutes(
  app: FastifyInstance,
  games: readonly AnyGame[],
  { catalog, logger }: { catalog: GameCatalog; logger: Logger },
  isDevelopment: boolean,
): void {
  const files = new Map<string, BundleFile>();

  async function publishFile(name: string, extension: 'js' | 'css', text: string): Promise<string> {
    const hash = createHash('sha256').update(text).digest('hex').slice(0, 16);
    const path = `/code/${name}-${hash}.${extension}`;
    const type = `text/${extension === 'js' ? 'javascript' : 'css'}; charset=utf-8`;
    files.set(path, { type, text, gzipped: await promisify(gzip)(text) });
    return path;
  }

  async function prepareGameCode(game: AnyGame): Promise<GameCode> {
    const { id, title, module, webBoard } = game;
    const problems: string[] = [];
    async function tryBundle(
      partName: string,
      buildBundle: () => Promise<Bundle>,
    ): Promise<Bundle | undefined> {
      try {
        return await buildBundle();
      } catch (error) {
        problems.push(`Browsers must do without the ${partName} of ${title}: ${getErrorMessage(error)}`);
        logger.warn({ game: id }, problems[problems.length - 1]);
        return undefined;
      }
    }
    if (module === undefined || isBuiltInModule(module)) return {};
    const { bundleBoard, bundleRules } = await import('./game-bundle.ts');
    const isShared = sharesRules(game);
    const [rules, board] = await Promise.all([
      isShared ? tryBundle('rules', () => bundleRules(game, module)) : undefined,
      webBoard ? tryBundle('board', () => bundleBoard(webBoard, module, isShared)) : undefined,
    ]);
    return {
      rules: rules && (await publishFile(`${id}-rules`, 'js', rules.script)),
      board: board && (await publishFile(`${id}-board`, 'js', board.script)),
      style: board?.style && (await publishFile(`${id}-board`, 'css', board.style)),
      // The messages contain file paths of the server.
      problems: isDevelopment ? problems : undefined,
    };
  }

  // Bundled at start-up, so that browsers get the code that this server runs even if the files change later.
  const prepared = new Map(games.map((game) => [game.id, prepareGameCode(game)]));
  const allPrepared = Promise.allSettled(prepared.values());
  app.get<{ Params: { game: string } }>(
    '/api/games/:game/code',
    { schema: { summary: "Where a browser finds a game's rules and board, if it may have them" } },
    ({ params }) => prepared.get(catalog.getGame(params.game).id),
  );
  app.get('/code/:name', { schema: { hide: true } }, async ({ url, headers }, reply) => {
    await allPrepared;
    const { type, text, gzipped } = files.get(url) ?? refuse('not-found', 'There is nothing here.');
    reply.type(type).header('cache-control', IMMUTABLE_CACHE_CONTROL).header('vary', 'accept-encoding');
    return /\bgzip\b/.test(headers['accept-encoding'] ?? '')
      ? reply.header('content-encoding', 'gzip').send(gzipped)
      : text;
  });
}

/** The code of a game that hides its state may hold a secret itself, such as the answers to a quiz. */
function sharesRules(game: AnyGame): boolean {
  const presets = Object.values(game.presets ?? { standard: { options: {} } });
  return game.shareRules ?? presets.every(({ options }) => getRuleset(game, options).open);
}
