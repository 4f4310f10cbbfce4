import stringWidth from 'fast-string-width';
import { GridplayError, toPrintable } from '../../core/index.ts';
import { quoteValue } from '../../core/json.ts';
import type { PlayerInfo } from '../../protocol/frames.ts';
import { getNameKey } from '../../service/accounts/account-service.ts';
import type { Store } from '../../service/ports/store.ts';
import type { Flag } from '../../service/ports/stream-store.ts';
import { print, printJson } from '../output.ts';

interface CheckFlags extends StoreFlags {
  readonly acceptLoss?: boolean;
}

export async function checkData({ data, postgres, acceptLoss = false, json }: CheckFlags): Promise<void> {
  const { matchCount, problems } =
    postgres === undefined
      ? await (await import('../../adapters/sqlite/integrity.ts')).checkDataDirectory(data, acceptLoss)
      : await (await import('../../adapters/postgres/store.ts')).checkPostgres(postgres);
  if (problems.length > 0) process.exitCode = 1;
  if (json) return printJson({ matchCount, problems });
  if (problems.length === 0) return print(`No damage found. Match logs checked: ${matchCount}.`);
  print('The data is damaged or incomplete. Restore it from a backup.');
  for (const line of problems.flatMap((problem) => problem.split('\n'))) print(`  ${line}`);
}

export function listFlags(
  options: StoreFlags & { all?: boolean; player?: string; limit: number },
): Promise<void> {
  return withStore(options, async (store) => {
    const player = options.player === undefined ? undefined : (await findPlayer(store, options.player)).id;
    const flags = await store.listFlags({
      player,
      status: options.all ? undefined : 'open',
      limit: options.limit,
    });
    if (options.json) return printJson({ flags });
    if (flags.length === 0) return print(options.all ? 'There are no flags.' : 'No flag waits for review.');
    printColumns([
      ['Flag', 'Status', 'Date', 'Game', 'Detector', 'Player'],
      ...flags.map((flag) => [
        flag.id,
        flag.status,
        formatDateTime(flag.date),
        flag.game,
        flag.detector,
        formatPlayer(flag),
      ]),
    ]);
    if (flags.length === options.limit) print('There may be more: raise --limit.');
    print('\nSee the evidence with: gridplay admin flag FLAG');
  });
}

export function showFlag(id: string, options: StoreFlags): Promise<void> {
  return withStore(options, async (store) => {
    const flag = await findFlag(store, id);
    if (options.json) return printJson(flag);
    printColumns([
      ['Flag', `${flag.id} (${flag.status})`],
      ['Date', formatDateTime(flag.date)],
      ['Player', formatPlayer(flag)],
      ['Detector', `${flag.detector}, in ${flag.game}`],
      ['Finding', flag.summary],
    ]);
    print('\nEvidence');
    const evidence = Object.entries(flag.evidence).map(([name, value]) => [`  ${name}`, String(value)]);
    if (evidence.length > 0) printColumns(evidence);
    print("\nReplays, under the server's address");
    for (const match of flag.matches) print(`  /t/${match}/replay`);
    if (flag.status !== 'open') return;
    print(`\nIf innocent: gridplay admin clear ${flag.id}`);
    if (flag.player) print(`If not:      gridplay admin ban ${flag.player} --reason "…"`);
  });
}

export function clearFlag(id: string, options: StoreFlags): Promise<void> {
  return withStore(options, async (store) => {
    const { status, player, date } = await findFlag(store, id);
    if (status === 'banned')
      throw new GridplayError(
        'banned',
        `That flag led to a ban. Lift it with: gridplay admin unban ${player}`,
      );
    await store.clearFlag(id, Math.max(Date.now(), date));
    if (options.json) printJson(await findFlag(store, id));
    else print(`Cleared flag ${id}. Only later matches can raise it again.`);
  });
}

async function findFlag(store: Store, id: string): Promise<Flag> {
  const [flag] = await store.listFlags({ id, limit: 1 });
  if (flag) return flag;
  throw new GridplayError('no-such-flag', `There is no flag ${quoteValue(id)}.`);
}

function formatPlayer({ player, name }: Flag): string {
  return player === null ? 'nobody' : `${player} (${name ?? 'deleted'})`;
}

const MAX_REASON_LENGTH = 500;

export function banPlayer(
  idOrName: string,
  { reason = '', ...given }: StoreFlags & { reason?: string },
): Promise<void> {
  if (reason.length > MAX_REASON_LENGTH)
    throw new GridplayError('bad-usage', `A reason is at most ${MAX_REASON_LENGTH} characters long.`);
  return withStore(given, async (store) => {
    const { id, name } = await findPlayer(store, idOrName);
    await store.banPlayer(id, toPrintable(reason.trim()), Date.now());
    if (given.json) printJson((await store.listBans({ player: id }))[0]);
    else print(`Banned ${id} (${name}). Undo it with: gridplay admin unban ${id}`);
  });
}

export function unbanPlayer(idOrName: string, options: StoreFlags): Promise<void> {
  return withStore(options, async (store) => {
    const { id, name } = await findPlayer(store, idOrName);
    const wasBanned = await store.unbanPlayer(id);
    if (options.json) printJson({ player: id, name, wasBanned });
    else print(wasBanned ? `Lifted the ban on ${id} (${name}).` : `${id} (${name}) is not banned.`);
  });
}

export function listBans(options: StoreFlags): Promise<void> {
  return withStore(options, async (store) => {
    const bans = await store.listBans({});
    if (options.json) return printJson({ bans });
    if (bans.length === 0) return print('Nobody is banned.');
    printColumns([
      ['Player', 'Name', 'Since', 'Reason'],
      ...bans.map(({ player, name, date, reason }) => [player, name, formatDateTime(date), reason]),
    ]);
  });
}

export function showConsumers(options: StoreFlags): Promise<void> {
  return withStore(options, async (store) => {
    const status = await store.getFeedStatus();
    if (options.json) return printJson(status);
    if (status.consumers.length === 0) return print('No consumer has read the log yet.');
    printColumns([
      ['Consumer', 'Pages behind', 'Failing with'],
      ...status.consumers.map(({ name, behind, failure = '' }) => [
        name,
        `${behind} of ${status.pages}`,
        failure,
      ]),
    ]);
  });
}

export interface StoreFlags {
  readonly data: string;
  readonly postgres?: string;
  readonly json?: boolean;
}

/** Opens a server's store from another process, whether or not the server is running. */
export async function openStore({ data, postgres }: StoreFlags): Promise<Store> {
  if (postgres !== undefined)
    return (await import('../../adapters/postgres/store.ts')).openPostgresStore(postgres);
  return (await import('../../adapters/sqlite/store.ts')).openSqliteStore(data, 'shared');
}

async function withStore(flags: StoreFlags, task: (store: Store) => Promise<void>): Promise<void> {
  const store = await openStore(flags);
  await task(store).finally(() => store.close());
}

/** An id takes precedence, so that a player cannot evade or redirect a ban by registering an id as a name. */
async function findPlayer(store: Store, idOrName: string): Promise<PlayerInfo> {
  const account =
    (await store.findAccount({ id: idOrName })) ??
    (await store.findAccount({ nameKey: getNameKey(idOrName) }));
  if (account) return account.player;
  throw new GridplayError(
    'no-such-player',
    `No player has the id or account name ${quoteValue(idOrName)}. A guest goes by id.`,
  );
}

function printColumns(rows: readonly (readonly string[])[]): void {
  const cells = rows.map((row) => row.map(toPrintable));
  const widths = cells[0].map((_, column) => Math.max(...cells.map((row) => stringWidth(row[column]))));
  const padCell = (cell: string, column: number): string =>
    cell + ' '.repeat(widths[column] - stringWidth(cell));
  for (const row of cells) print(row.map(padCell).join('  ').trimEnd());
}

function formatDateTime(date: number): string {
  return `${new Date(date).toISOString().slice(0, 16).replace('T', ' ')} UTC`;
}
