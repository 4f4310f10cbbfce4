import { jungle } from 'gridplay/jungle';
import { ladders } from 'gridplay/ladders';
import { createServer } from 'gridplay/server';
import { snake } from 'gridplay/snake';
import { HOST, recordTick, reportReady, serverConfig } from '../serving/instrumentation.ts';
import { METRICS_TOKEN } from '../serving/rules.ts';
import { endless, hooks, snakeRoom } from './games.ts';

hooks.onTick = recordTick;
const games = [ladders, snake, jungle, endless, snakeRoom];
const server = await createServer({
  games,
  rateLimits: false,
  logLevel: 'warn',
  metricsToken: METRICS_TOKEN,
  ...serverConfig,
});
reportReady(await server.listen({ host: HOST, port: 0 }), { close: () => server.close() });
