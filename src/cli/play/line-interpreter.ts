import { GridplayError, type Seat } from '../../core/index.ts';
import { isJsonEqual, quoteValue } from '../../core/json.ts';
import { formatAction } from '../terminal/format.ts';
import type { Commands, Session } from './session.ts';

const MAX_LISTED_ACTIONS = 200;

/** Parses and executes an input line of a match, which is an action or a command. */
export class LineInterpreter {
  readonly commands: Commands;
  readonly #session: Session;
  readonly #hasHotkeys: boolean;

  constructor(session: Session, modeCommands: Commands, { hasHotkeys = false } = {}) {
    this.#hasHotkeys = hasHotkeys;
    this.#session = session;
    this.commands = {
      help: { help: 'show this list', key: '?', run: () => this.#formatHelp() },
      moves: { help: 'list the legal moves', run: () => this.listActions() ?? 'You have no move now.' },
      ...session.commands,
      ...modeCommands,
    };
  }

  /** One line of help on how to enter an action. */
  get inputHelp(): string {
    const { board, activeSeat } = this.#session;
    if (board) return board.help;
    return isNumbered(this.#session.getActions(activeSeat)) ? 'Type a move or its number.' : 'Type a move.';
  }

  /** A legal action takes precedence over a command of the same name, unless `line` starts with a slash. */
  parseCommand(line: string): (() => unknown) | undefined {
    const [, slash, word, argument] = /^(\/?)(\S*)\s*(.*)$/s.exec(line.trim()) as string[];
    const name = { '?': 'help', q: 'quit', exit: 'quit' }[word.toLowerCase()] ?? word.toLowerCase();
    const command = Object.hasOwn(this.commands, name) ? this.commands[name] : undefined;
    if (!command || (argument && !command.argument)) return undefined;
    if (!slash && this.#isLegalAction(line)) return undefined;
    return () => command.run(argument);
  }

  /** Resolves to the reply, if there is one. Rejects with a `GridplayError` if the line is refused. */
  async execute(line: string): Promise<string | undefined> {
    const command = this.parseCommand(line);
    const { activeSeat, scene, pauseMessage } = this.#session;
    if (command) {
      const reply = await command();
      return typeof reply === 'string' ? reply : undefined;
    }
    if (line.trim() === '' && !this.#isLegalAction(line)) return undefined;
    if (activeSeat === undefined) {
      throw new GridplayError(
        'not-your-turn',
        scene.outcome ? 'The match is over.' : (pauseMessage ?? 'It is not your turn.'),
      );
    }
    await this.#session.play(this.parseAction(line, activeSeat));
    return undefined;
  }

  /** Parses `text` to an action, without checking that it is legal. */
  parseAction(text: string, seat: Seat): unknown {
    const action = this.#findAction(text.trim(), seat);
    if (action !== undefined) return action;
    throw new GridplayError(
      'bad-action',
      `${quoteValue(text.trim())} is neither a move nor a command. Type "moves" or "help" to see them.`,
    );
  }

  listActions(): string | undefined {
    const actions = this.#session.getActions(this.#session.activeSeat);
    if (actions.length === 0) return undefined;
    const numbered = !this.#session.board && isNumbered(actions);
    const listed = actions
      .slice(0, MAX_LISTED_ACTIONS)
      .map((action, index) => (numbered ? `${index + 1}) ${formatAction(action)}` : formatAction(action)));
    const more = actions.length - listed.length;
    return `Moves: ${listed.join('  ')}${more > 0 ? ` and ${more} more` : ''}`;
  }

  #isLegalAction(line: string): boolean {
    const { activeSeat } = this.#session;
    if (activeSeat === undefined) return false;
    const action = this.#findAction(line.trim(), activeSeat);
    return (
      action !== undefined && this.#session.getActions(activeSeat).some((legal) => isJsonEqual(legal, action))
    );
  }

  #findAction(text: string, seat: Seat): unknown {
    const { board } = this.#session;
    const parsed = board?.parse?.(text);
    if (parsed !== undefined) return parsed;
    const actions = this.#session.getActions(seat);
    const named =
      actions.find((action) => formatAction(action) === text) ??
      actions.find((action) => formatAction(action).toLowerCase() === text.toLowerCase());
    if (named !== undefined || board?.parse || text === '') return named;
    if (!board && isNumbered(actions) && /^\d+$/.test(text)) return actions[Number(text) - 1];
    try {
      return JSON.parse(text) ?? undefined;
    } catch {
      return text;
    }
  }

  #formatHelp(): string {
    const lines = Object.entries(this.commands).map(([name, { argument = '', key = '', help }]) => {
      const usage = `${name} ${argument}`.padEnd(12);
      return this.#hasHotkeys ? `  ${key.padEnd(2)}/${usage} ${help}` : `  ${usage} ${help}`;
    });
    return [this.inputHelp, ...lines].join('\n');
  }
}

/** Actions are listed with an index only if none is a number itself, which would make "3" ambiguous. */
function isNumbered(actions: readonly unknown[]): boolean {
  return !actions.some((action) => /^\d+$/.test(formatAction(action)));
}
