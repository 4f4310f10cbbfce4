import { workerData } from 'piscina';
import { importBot } from '../../arena/bot-module.ts';
import type { Entrant } from '../../arena/index.ts';
import { type BotRequest, BotRunner, loadBot } from '../../bots/index.ts';
import { snake } from '../../games/snake/index.ts';

export interface MoveTask {
  readonly request: BotRequest;
  /** A Unix time in milliseconds. It is absolute because the task may wait in the pool's queue. */
  readonly deadline: number;
}

const { name, module }: Entrant = workerData.battlesnakeBot;
const factory = await (module ? importBot(String(module), name) : loadBot(snake, name));
const game = { ...snake, bots: { names: [name], default: name, load: async () => ({ [name]: factory }) } };
const runner = new BotRunner();

export default function chooseMove({ request, deadline }: MoveTask): Promise<unknown> {
  const ms = Math.max(1, Math.min(request.budget.ms ?? Number.POSITIVE_INFINITY, deadline - Date.now()));
  return runner.handleRequest(game as typeof snake, { ...request, budget: { ms } });
}
