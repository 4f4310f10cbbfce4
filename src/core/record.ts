import { GridplayError, getErrorMessage, InvalidRecord } from './errors.ts';
import type { AnyGame, MatchRecord, Ruleset } from './game.ts';
import { deepCopy, isObject, quoteValue } from './json.ts';
import { getRuleset } from './ruleset.ts';

const FORMAT = 'gridplay-record';
const FORMAT_VERSION = 1;

export type RecordFields<G extends AnyGame> = Omit<MatchRecord<G>, 'format' | 'formatVersion'>;

export function createRecord<G extends AnyGame>({ outcome, ...fields }: RecordFields<G>): MatchRecord<G> {
  return deepCopy({ format: FORMAT, formatVersion: FORMAT_VERSION, ...fields, ...(outcome && { outcome }) });
}

/** Validates the header of a record. Only a replay can validate its steps. */
export function parseRecord(value: unknown): MatchRecord {
  if (!isObject(value) || value.format !== FORMAT) {
    throw new InvalidRecord('not-a-record', `This is not a Gridplay record: it lacks "format": "${FORMAT}".`);
  }
  if (value.formatVersion !== FORMAT_VERSION) {
    throw new InvalidRecord(
      'unknown-format-version',
      `The record has format version ${quoteValue(value.formatVersion)}, and this Gridplay reads version ${FORMAT_VERSION}.`,
    );
  }
  const { game, gameVersion, options, seats, names, setupDraws, steps } = value;
  const validityByField = {
    game: typeof game === 'string',
    gameVersion: Number.isInteger(gameVersion),
    options: options !== undefined && options !== null,
    seats: Number.isInteger(seats),
    names: Array.isArray(names) && names.length === seats && names.every((name) => typeof name === 'string'),
    setupDraws: Array.isArray(setupDraws),
    steps: Array.isArray(steps),
  };
  for (const [field, isValid] of Object.entries(validityByField)) {
    if (!isValid)
      throw new InvalidRecord('malformed-record', `The record's "${field}" is missing or damaged.`);
  }
  return value as unknown as MatchRecord;
}

export function getRecordRuleset<G extends AnyGame>(game: G, record: MatchRecord): Ruleset<G> {
  if (record.game !== game.id) {
    throw new InvalidRecord(
      'wrong-game',
      `The record is of the game ${quoteValue(record.game)}, not "${game.id}".`,
    );
  }
  if (record.gameVersion !== game.version) {
    throw new InvalidRecord(
      'unknown-game-version',
      `The record was played under version ${record.gameVersion} of ${game.title}, and this is version ${game.version}.`,
    );
  }
  try {
    return getRuleset(game, record.options, record.seats);
  } catch (error) {
    throw toInvalidRecord(error, undefined);
  }
}

export function toInvalidRecord(cause: unknown, step: number | undefined): InvalidRecord {
  return new InvalidRecord(
    cause instanceof GridplayError ? cause.code : 'rule-threw',
    getErrorMessage(cause),
    step,
    cause,
  );
}
