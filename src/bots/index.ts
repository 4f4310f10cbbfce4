export type { Bot, BotFactory, BotSeating, BotTurn, Budget } from '../core/index.ts';
export {
  type BotExecutor,
  type BotRequest,
  BotRunner,
  buildBotRequest,
  buildBotTurn,
} from './bot-executor.ts';
export { getBotNames, getDefaultBotName, loadBot, randomBot, requireBotName } from './roster.ts';
