import { accessSync, constants, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { GridplayError, getErrorMessage } from '../core/index.ts';
import { createRecord } from '../core/record.ts';
import type { ArenaConfig } from './config.ts';
import type { MatchLog } from './worker/match-log.ts';

export function prepareRecordDirectory(directory: string): void {
  try {
    mkdirSync(directory, { recursive: true });
    accessSync(directory, constants.W_OK);
  } catch (error) {
    throw new GridplayError(
      'unwritable-folder',
      `Cannot write records to ${directory}: ${getErrorMessage(error)}`,
    );
  }
}

/** The file name includes the seed, so runs with different seeds can share a directory. */
export function saveRecord(
  config: ArenaConfig,
  index: number,
  names: readonly string[],
  log: MatchLog,
): void {
  const { ruleset, setupDraws, outcome } = log.simulation;
  const { game, options, seats } = ruleset;
  const record = createRecord({
    game: game.id,
    gameVersion: game.version,
    options,
    seats,
    names,
    setupDraws,
    steps: log.steps,
    outcome,
  });
  const number = String(index + 1).padStart(String(config.games).length, '0');
  const name = `${game.id}-${encodeURIComponent(config.seed)}-${number}.json`;
  writeFileSync(join(config.records ?? '', name), `${JSON.stringify(record)}\n`);
}
