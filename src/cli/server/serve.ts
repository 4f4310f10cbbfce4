import { networkInterfaces } from 'node:os';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type AnyGame, GridplayError, getErrorMessage } from '../../core/index.ts';
import { isObject } from '../../core/json.ts';
import { importModule } from '../../loader/import-module.ts';
import { createServer, type ServerConfig } from '../../server/index.ts';
import type { Consumer } from '../../service/events/consumer.ts';
import { builtInGames, loadGame } from '../games.ts';
import { readText } from '../input.ts';
import { print, printJson } from '../output.ts';
import { onShutdownSignal } from '../server/shutdown-signals.ts';
import { isWatched, reportToWatcher, runWatcher } from './watch.ts';

interface Flags extends ServerConfig {
  readonly game?: string[];
  readonly consumer?: string[];
  readonly config?: string;
  readonly json?: boolean;
  readonly watch?: boolean;
}

export async function serve(options: Flags): Promise<void> {
  const { game = [], consumer = [], config: file, json, watch, rateLimits, ...flags } = options;
  if (watch && !isWatched()) return runWatcher(game);
  const config: ServerConfig = {
    logLevel: process.stderr.isTTY ? 'warn' : 'info',
    ...(file === undefined ? {} : await readConfig(file)),
    ...flags,
    ...(watch && { development: true }),
  };
  if (!rateLimits || /^(1|true|yes|on)$/i.test(process.env.GRIDPLAY_NO_RATE_LIMITS ?? ''))
    config.rateLimits = false;
  const server = await createServer({
    ...config,
    games: await loadGames(game),
    consumers: await loadConsumers(consumer),
  });
  onShutdownSignal(() => void server.close());
  const url = await server.listen().catch(async (error) => {
    await server.close();
    throw error;
  });
  if (watch) reportToWatcher(url, server.close);
  const lanUrls = config.host === '0.0.0.0' || config.host === '::' ? listLanUrls(new URL(url).port) : [];
  if (json) return printJson({ url, lanUrls });
  print(`Gridplay is ready at ${url}`);
  for (const lanUrl of lanUrls) print(`On your network:     ${lanUrl}`);
  if (lanUrls.length === 0) return;
  const { default: qrcode } = await import('qrcode');
  const hasColors = process.stdout.isTTY && process.stdout.hasColors();
  console.log(
    await qrcode.toString(lanUrls[0], hasColors ? { type: 'terminal', small: true } : { type: 'utf8' }),
  );
}

/** The built-in games and those in `files`. A game from a file replaces a built-in game with the same id. */
export async function loadGames(files: readonly string[]): Promise<AnyGame[]> {
  const customGames = await Promise.all(files.map(loadGame));
  const names = Object.keys(builtInGames).filter((name) => !customGames.some(({ id }) => id === name));
  return [...customGames, ...(await Promise.all(names.map(loadGame)))];
}

async function readConfig(path: string): Promise<ServerConfig> {
  const text = readText(path);
  const { parse } = await import('yaml');
  try {
    const config: unknown = parse(text) ?? {};
    if (isObject(config)) return config;
    throw new Error('it must hold settings by name, such as "port: 8080"');
  } catch (error) {
    throw new GridplayError('bad-settings', `Cannot use ${path}: ${getErrorMessage(error)}`);
  }
}

function listLanUrls(port: string): string[] {
  return Object.values(networkInterfaces())
    .flatMap((addresses) => addresses ?? [])
    .filter(({ family, internal }) => family === 'IPv4' && !internal)
    .map(({ address }) => `http://${address}:${port}`);
}

/** Imports every consumer that `files` export, directly or in an array. */
export async function loadConsumers(files: readonly string[]): Promise<Consumer[]> {
  const consumers: unknown[] = [];
  for (const file of files) {
    const exported = new Set(Object.values(await importModule(pathToFileURL(resolve(file)).href)).flat());
    const moduleConsumers = [...exported].filter((value) => isObject(value) && 'handle' in value);
    if (moduleConsumers.length === 0)
      throw new GridplayError('bad-consumer', `${file} exports no object with a "name" and a "handle".`);
    consumers.push(...moduleConsumers);
  }
  return consumers as Consumer[];
}
