import { type Command, Option } from 'commander';
import { collectValues, createIntegerParser } from '../input.ts';
import { print, printJson } from '../output.ts';

export function addServerCommands(program: Command): void {
  const serve = program.command('serve').description('Run the server');
  const flags = [
    new Option('--port <port>', 'port to listen on; 0 picks a free one (default: 8080)').argParser(
      createIntegerParser(0, 65_535),
    ),
    new Option(
      '--host <address>',
      'address to listen on; 0.0.0.0 opens it to the network (default: 127.0.0.1)',
    ),
    createDataOption(),
    createPostgresOption(),
    createRedisOption(),
    new Option('--game <file>', 'also host the game in this module; may be repeated').argParser(
      collectValues,
    ),
    ...createStreamOptions(),
    new Option('--watch', "restart, and reload the pages, when a file in a game's directory changes"),
    new Option('--config <file>', 'settings and limits, as JSON or YAML'),
    new Option(
      '--trust-proxy <addresses>',
      'proxies whose X-Forwarded headers count, such as "loopback"',
    ).argParser(parseList),
    new Option('--origins <origins>', 'other sites whose pages may connect, separated by commas').argParser(
      parseList,
    ),
    new Option('--metrics-token <token>', 'bearer token for /metrics, which is disabled without one'),
    new Option(
      '--log-level <level>',
      'debug, info, warn, error or silent (default: info; warn on a terminal)',
    ),
    new Option('--no-rate-limits', 'for load tests: lift the limits on rates, connections and tables'),
  ];
  for (const flag of flags) serve.addOption(flag.negate ? flag : bindEnvironmentVariable(flag));
  serve
    .option('--json', 'print the addresses as JSON')
    .addHelpText(
      'after',
      '\n--no-rate-limits is GRIDPLAY_NO_RATE_LIMITS=1. A flag beats its variable, and both beat the file.',
    )
    .action(async (values) => (await import('./serve.ts')).serve(values));

  const admin = program.command('admin').description("Look after a server's data");
  admin
    .command('backup')
    .description(
      'Copy the data to a new directory, even while the server runs. Serve that directory to restore it',
    )
    .argument('<destination>')
    .addOption(bindEnvironmentVariable(createDataOption()).default('gridplay-data'))
    .option('--json', 'print the result as JSON')
    .action(async (destination: string, { data, json }: { data: string; json?: boolean }) => {
      (await import('../../adapters/sqlite/backup.ts')).createBackup(data, destination);
      if (json) printJson({ destination });
      else print(`Backed up ${data} to ${destination}.`);
    });
  admin
    .command('check')
    .description('Read all stored data and report any damage, even while the server runs')
    .addOption(bindEnvironmentVariable(createDataOption()).default('gridplay-data'))
    .addOption(bindEnvironmentVariable(createPostgresOption()))
    .option('--accept-loss', 'make a data directory that lacks its newest commits servable again')
    .option('--json', 'print the result as JSON')
    .action(async (flags) => (await importAdmin()).checkData(flags));
  admin
    .command('move')
    .description("Copy a stopped server's data directory into an empty PostgreSQL database")
    .addOption(bindEnvironmentVariable(createDataOption()).default('gridplay-data'))
    .addOption(bindEnvironmentVariable(createPostgresOption()).makeOptionMandatory())
    .option('--json', 'print the result as JSON')
    .action(async (values) => (await import('./cluster.ts')).moveData(values));
  admin
    .command('sessions')
    .description("List a cluster's nodes, and each connection's round trip and input timing")
    .addOption(bindEnvironmentVariable(createPostgresOption()).makeOptionMandatory())
    .addOption(bindEnvironmentVariable(createRedisOption()).makeOptionMandatory())
    .option('--json', 'print the result as JSON')
    .action(async (values) => (await import('./cluster.ts')).listSessions(values));
  addStreamCommands(program, admin);
}

/** The flags that `serve` and `worker` share. */
function createStreamOptions(): Option[] {
  return [
    new Option(
      '--kafka <brokers>',
      'host:port,… or a kafkas:// URL for TLS: a server publishes events to Kafka, a worker reads them',
    ),
    new Option('--kafka-topic <name>', 'the topic of the events (default: gridplay-events)'),
    new Option('--consumer <file>', 'run the consumers in this module; may be repeated').argParser(
      collectValues,
    ),
    new Option('--analysis <where>', 'where analytics and cheat detection run (default: here)').choices([
      'here',
      'elsewhere',
    ]),
  ];
}

function addStreamCommands(program: Command, admin: Command): void {
  const worker = addStoreCommand(program, 'worker', "Run the event stream's consumers apart from the server");
  const flags = [
    ...createStreamOptions(),
    new Option('--game <file>', 'a game of your own that the server hosts; may be repeated').argParser(
      collectValues,
    ),
    new Option('--log-level <level>', 'debug, info, warn, error or silent (default: info)'),
  ];
  for (const flag of flags) worker.addOption(bindEnvironmentVariable(flag));
  worker.action(async (values) => (await import('./worker.ts')).runWorker(values));

  addStoreCommand(admin, 'flags', 'List the suspicions of cheating that wait for review, newest first')
    .option('--all', 'include those that are closed')
    .option('--player <player>', "only this player's, by id or account name")
    .option('--limit <count>', 'how many to list', createIntegerParser(1, 10_000), 100)
    .action(async (values) => (await importAdmin()).listFlags(values));
  addStoreCommand(admin, 'flag', 'Show a flag with its evidence and replays')
    .argument('<flag>')
    .action(async (id, values) => (await importAdmin()).showFlag(id, values));
  addStoreCommand(admin, 'clear', 'Close a flag as innocent')
    .argument('<flag>')
    .action(async (id, values) => (await importAdmin()).clearFlag(id, values));
  addStoreCommand(admin, 'ban', 'Sign a player out for good, and take them off the leaderboards')
    .argument('<player>', 'an id or an account name')
    .option('--reason <text>', 'the player is shown this')
    .action(async (player, values) => (await importAdmin()).banPlayer(player, values));
  addStoreCommand(admin, 'unban', 'Lift a ban, and put the standings back')
    .argument('<player>', 'an id or an account name')
    .action(async (player, values) => (await importAdmin()).unbanPlayer(player, values));
  addStoreCommand(admin, 'bans', 'List the banned players').action(async (values) =>
    (await importAdmin()).listBans(values),
  );
  addStoreCommand(admin, 'consumers', "Show how far behind the log each of the stream's consumers is").action(
    async (values) => (await importAdmin()).showConsumers(values),
  );
}

function addStoreCommand(parent: Command, name: string, description: string): Command {
  return parent
    .command(name)
    .description(description)
    .addOption(bindEnvironmentVariable(createDataOption()).default('gridplay-data'))
    .addOption(bindEnvironmentVariable(createPostgresOption()))
    .option('--json', 'print the result as JSON');
}

function importAdmin(): Promise<typeof import('./admin.ts')> {
  return import('./admin.ts');
}

function createDataOption(): Option {
  return new Option('--data <directory>', 'where everything is saved, ./gridplay-data unless given');
}

function createPostgresOption(): Option {
  return new Option('--postgres <url>', "the cluster's database, instead of a data directory");
}

function createRedisOption(): Option {
  return new Option('--redis <url>', "the cluster's Redis");
}

function bindEnvironmentVariable(flag: Option): Option {
  return flag.env(`GRIDPLAY_${flag.name().replaceAll('-', '_').toUpperCase()}`);
}

function parseList(text: string): string[] {
  return text.split(/[\s,]+/).filter(Boolean);
}
