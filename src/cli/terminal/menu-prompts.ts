import { intro, isCancel, select, text } from '@clack/prompts';
import { type AnyGame, getRuleset } from '../../core/index.ts';
import { builtInGames } from '../games.ts';
import { findLatestAutosave } from '../play/local/saves.ts';

interface Choice {
  readonly label: string;
  readonly hint?: string;
  /** The command's arguments, or a function that prompts for them. */
  readonly args: string[] | (() => Promise<string[]>);
}

const DEFAULT_SERVER = 'http://127.0.0.1:8080';

class CancelledError extends Error {}

/** The arguments of the command that the user chooses, or undefined if they cancel. */
export async function promptForCommand(signal: AbortSignal): Promise<string[] | undefined> {
  async function promptForChoice(
    message: string,
    choices: readonly (Choice | false)[],
    defaultValue?: string,
  ): Promise<string[]> {
    const availableChoices = choices.filter((choice) => choice !== false);
    if (availableChoices.length < 2) return [];
    const options = availableChoices.map((choice) => ({
      label: choice.label,
      hint: choice.hint,
      value: choice,
    }));
    const initialValue = availableChoices.find(({ label }) => label === defaultValue);
    const { args } = requireAnswer(await select({ message, options, initialValue, signal }));
    return Array.isArray(args) ? args : args();
  }

  async function promptForText(message: string, defaultValue?: string): Promise<string> {
    const validate = (value = ''): string | undefined =>
      defaultValue || value.trim() ? undefined : 'Type it, or press Esc.';
    return requireAnswer(
      await text({ message, placeholder: defaultValue, defaultValue, validate, signal }),
    ).trim();
  }

  async function promptForSetup(game: AnyGame): Promise<string[]> {
    const presets = Object.entries(game.presets ?? {});
    const rules = await promptForChoice(
      'Which rules?',
      presets.map(([name, { title }]) => ({ label: title, args: ['--preset', name] })),
    );
    const { min, max, default: seats } = getRuleset(game, game.presets?.[rules[1]]?.options).seatRange;
    const { names = [], default: defaultValue } = game.bots ?? {};
    const promptForBot = (): Promise<string[]> =>
      promptForChoice(
        'Which bot?',
        names.map((name) => ({ label: name, args: ['--bot', name] })),
        defaultValue,
      );
    const seatFlags = ['--seats', String(Math.max(2, seats))];
    const players = await promptForChoice('Who plays?', [
      min === 1 && seats === 1 && { label: 'Just me', args: [] },
      max > 1 && {
        label: 'Me against the computer',
        args: async () => [...seatFlags, ...(await promptForBot())],
      },
      max > 1 && { label: 'Two of us at this keyboard', args: ['--humans', '2'] },
      max > 1 && {
        label: 'A friend and I, on a server',
        args: async () => [...seatFlags, '--server', await promptForText('Which server?', DEFAULT_SERVER)],
      },
      { label: 'Only the computer, while I watch', args: async () => [...(await promptForBot()), '--watch'] },
    ]);
    return ['play', game.id, ...rules, ...players];
  }

  const games = await Promise.all(Object.values(builtInGames).map(({ load }) => load()));
  intro('Gridplay');
  try {
    return await promptForChoice('What would you like to do?', [
      ...games.map((game) => ({ label: `Play ${game.title}`, args: () => promptForSetup(game) })),
      ...games.map(
        ({ id, title }) =>
          findLatestAutosave(id) !== undefined && {
            label: `Go on with ${title}`,
            args: ['play', id, '--resume'],
          },
      ),
      {
        label: 'Join a table',
        hint: 'by its link',
        args: async () => ['play', '--join', await promptForText("The table's link")],
      },
      { label: 'Host a server', hint: 'with the web app', args: ['serve'] },
      { label: 'See all commands', args: ['--help'] },
    ]);
  } catch (error) {
    if (error instanceof CancelledError) return undefined;
    throw error;
  }
}

function requireAnswer<T>(answer: T): Exclude<T, symbol> {
  if (isCancel(answer)) throw new CancelledError();
  return answer as Exclude<T, symbol>;
}
