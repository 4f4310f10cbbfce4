import { type Bot, type BotFactory, GridplayError } from '../core/index.ts';
import { importModule } from '../loader/import-module.ts';

/**
 * Imports a user's bot module. It accepts a factory or a bot as the default or only export, or a `choose` export.
 */
export async function importBot(url: string, name: string): Promise<BotFactory> {
  const module = await importModule(url);
  const values = Object.values(module);
  const exported = module.default ?? (values.length === 1 ? values[0] : undefined);
  if (typeof exported === 'function' && exported !== module.choose) return exported as BotFactory;
  const bot = [exported, module].find(isBot);
  if (bot) return () => bot;
  throw new GridplayError(
    'unknown-bot',
    `${name} exports no bot. Its default export should be like () => ({ choose: (turn) => turn.actions[0] }).`,
  );
}

export function isBot(value: unknown): value is Bot {
  return typeof (value as Partial<Bot> | undefined)?.choose === 'function';
}
