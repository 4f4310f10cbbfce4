import { type BotRequest, BotRunner } from '../bots/index.ts';
import { importGame } from './import-module.ts';

export interface BotTask {
  readonly module: string;
  readonly game: string;
  readonly request: BotRequest;
}

const runner = new BotRunner();

export default async function runBotTask({ module, game, request }: BotTask): Promise<unknown> {
  return runner.handleRequest(await importGame(module, game), request);
}
