import { destination, pino } from 'pino';
import { parseConfig, type ServerConfig } from '../../server/config.ts';
import { prepareEventStream } from '../../server/event-stream.ts';
import { print, printJson } from '../output.ts';
import { openStore, type StoreFlags } from './admin.ts';
import { loadConsumers, loadGames } from './serve.ts';
import { onShutdownSignal } from './shutdown-signals.ts';

interface Flags extends StoreFlags, Pick<ServerConfig, 'kafka' | 'kafkaTopic' | 'analysis' | 'logLevel'> {
  readonly game?: string[];
  readonly consumer?: string[];
}

export async function runWorker({
  game = [],
  consumer = [],
  data,
  postgres,
  json,
  ...flags
}: Flags): Promise<void> {
  const config = parseConfig(flags);
  const startStream = await prepareEventStream({
    ...config,
    games: await loadGames(game),
    consumers: await loadConsumers(consumer),
  });
  const store = await openStore({ data, postgres });
  const stream = startStream({
    store,
    logger: pino({ level: config.logLevel }, destination({ dest: 2, sync: true })),
  });
  const stopped = new Promise<void>((resolve) => onShutdownSignal(resolve));
  const source = config.kafka?.length ? 'Kafka' : 'the log';
  if (json) printJson({ source, consumers: stream.consumers });
  else print(`The worker reads ${source} for: ${stream.consumers.join(', ') || 'no consumer'}.`);
  await stopped;
  await stream.close();
  await store.close();
  // A consumer's module may hold connections of its own.
  process.exit();
}
