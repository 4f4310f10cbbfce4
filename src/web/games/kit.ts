import type { ComponentType } from 'preact';
import type { BoardFactory } from '../../boards/board.ts';
import type { AnyGame, MatchRecord, OptionsOf, Seat, ViewOf } from '../../core/index.ts';
import { isJsonEqual } from '../../core/json.ts';
import { parseWithSchema } from '../../core/schema.ts';
import type { Choice } from '../ui/fields.tsx';
import { humanizeName } from '../ui/format.ts';

/** The interface between the app and one game. */
export interface GameKit<G extends AnyGame = AnyGame> {
  /** Undefined if the browser cannot load the rules. The game is then online only. */
  readonly game?: G;
  /** The URL from which the worker imports the rules of a game that is not built in. */
  readonly rulesUrl?: string;
  readonly createBoard: BoardFactory<G>;
  /** Returns the paragraphs of "How to play" for `options`. */
  describeRules?(options: OptionsOf<G>): readonly string[];
  /** Display text for game-specific values of `Outcome.reason`. */
  readonly reasonLabels?: Readonly<Record<string, string>>;
  readonly houseRules?: readonly HouseRule<OptionsOf<G>>[];
  /** Adds the options that a changed house rule implies. */
  inferOptions?(changes: object): object;
  /** A game-specific file format. `read` parses a file into options. */
  readonly file?: { readonly noun: string; read(text: string, fileName: string): Promise<object> };
  /** The bot that is selected until the player chooses one. Defaults to the game's default bot. */
  readonly initialBot?: string;
  /** Labels by bot name, for bots whose name does not indicate the difficulty. */
  readonly botLabels?: Readonly<Record<string, string>>;
  /** The bot that computes hints. Without it, the Hint button is hidden. */
  readonly hintBot?: string;
  /** Whether moves can be undone. Leave it unset if undo would let a player reroll dice. */
  readonly canUndo?: boolean;
  readonly canFlip?: boolean;
  /** Whether the board displays the active seat itself. */
  readonly showsTurn?: boolean;
  /** Instructions for the controls of a real-time game. Index 0 is for one local player, index 1 for two. */
  readonly controlHints?: readonly string[];
  /** Formats the score or position of `seat` in a few characters. */
  formatStanding?(view: ViewOf<G>, seat: Seat): string;
  /** Shown beside the replay of a finished match. */
  readonly Review?: ComponentType<ReviewProps>;
}

export type LocalKit = GameKit & { readonly game: AnyGame };

/** A form control for one option: a select if it has `choices`, otherwise chosen by the type of the value. */
export interface HouseRule<Options = OptionsOf<AnyGame>> {
  readonly option: string;
  readonly label: string;
  readonly choices?: readonly Choice<unknown>[];
  /** The placeholder of an optional text field. */
  readonly example?: string;
  /** Returns why the rule has no effect with `options` and `seatCount`, or false if it has one. */
  explainUnused?(options: Options, seatCount: number): string | false;
}

export interface ReviewProps {
  readonly record: MatchRecord;
  readonly step: number;
  onSeek(step: number): void;
  /** Highlights `action` on the board. Undefined clears the highlight. */
  onHint(action: unknown): void;
}

export function getBotLabel({ botLabels }: GameKit, bot: string): string {
  return botLabels?.[bot] ?? humanizeName(bot);
}

/** The name of the preset that has exactly these options. */
export function findPresetName(
  { presets = {}, options: schema }: AnyGame,
  options: unknown,
): string | undefined {
  return Object.keys(presets).find((name) => {
    if (!schema) return true;
    const parsed = parseWithSchema(schema, presets[name].options);
    return parsed.problem === undefined && isJsonEqual(parsed.value, options);
  });
}

export function getPresetTitle(game: AnyGame | undefined, preset: string | undefined): string {
  return preset === undefined ? 'House rules' : (game?.presets?.[preset]?.title ?? preset);
}
