import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { GridplayError, getRuleset, Simulation, toPrintable } from '../../core/index.ts';
import { Engine, type SearchRequest, type SearchResult } from '../../games/jungle/engine/engine.ts';
import { getPliesToWin } from '../../games/jungle/engine/score.ts';
import { type JungleGame, type JungleInput, jungle, parseAction } from '../../games/jungle/index.ts';
import { countPaths } from '../../games/jungle/kernel/perft.ts';
import { findRefusal } from '../../games/jungle/refusal.ts';
import type { JungleState } from '../../games/jungle/state.ts';

const NO_MOVE = '0000';
const DEFAULT_TASK: SearchRequest = { ms: 1000 };
const WARM_UP_TASK: SearchRequest = { nodes: 10_000, ms: 200 };
const TABLE_BITS = 20;
const TASK_FIELDS = new Map([
  ['movetime', 'ms'],
  ['depth', 'depth'],
  ['nodes', 'nodes'],
]);

export interface EngineServerSettings {
  /** The source of commands, one on each line. */
  readonly input: Readable;
  readonly output: Writable;
  /** `jungle`, which is the default, or a variant of it. */
  readonly game?: JungleGame;
  readonly options?: JungleInput;
}

/**
 * Runs Gridplay's Jungle engine over the line protocol until `quit` or the end of `input`. It closes neither stream.
 * A search blocks the calling thread.
 */
export async function serveEngine({
  input,
  output,
  game = jungle,
  options = {},
}: EngineServerSettings): Promise<void> {
  const session = new EngineSession(game, options, (line) => output.write(`${toPrintable(line)}\n`));
  for await (const line of createInterface({ input })) {
    const [firstToken, ...tokens] = line.trim().split(/\s+/);
    const command = firstToken.toLowerCase();
    if (command === 'quit') break;
    if (command !== '') session.handleCommand(command, tokens);
  }
}

/**
 * Handles the protocol's commands. The client adjudicates the match, so the engine searches even a drawn position.
 */
class EngineSession {
  readonly #game: JungleGame;
  readonly #options: JungleInput;
  readonly #writeLine: (line: string) => void;
  readonly #engine = new Engine(TABLE_BITS);
  /** Undefined after an invalid `position` command, so that `go` cannot search the previous position. */
  #state: JungleState | undefined;

  constructor(game: JungleGame, options: JungleInput, writeLine: (line: string) => void) {
    this.#game = game;
    this.#options = options;
    this.#writeLine = writeLine;
    this.#state = this.#createState(options.fen);
    // Warm up, so that analysing the variant and JIT compilation do not count against the first move's time.
    if (!this.#state.getEnding()) this.#engine.findBestMove(this.#state, WARM_UP_TASK);
    this.#engine.clearTables();
  }

  handleCommand(command: string, tokens: readonly string[]): void {
    try {
      if (command === 'isready') this.#writeLine('readyok');
      else if (command === 'newgame') this.#resetGame();
      else if (command === 'position') this.#setPosition(tokens);
      else if (command === 'go') this.#writeLine(`bestmove ${this.#findBestMove(parseTask(tokens))}`);
      else if (command === 'perft') this.#runPerft(tokens);
      else throw createUsageError(`"${command}" is not newgame, isready, position, go, perft or quit.`);
    } catch (error) {
      if (!(error instanceof GridplayError)) throw error;
      this.#writeLine(`error ${error.message}`);
      // The client blocks until it reads `bestmove`.
      if (command === 'go') this.#writeLine(`bestmove ${NO_MOVE}`);
    }
  }

  #resetGame(): void {
    this.#engine.clearTables();
    this.#state = this.#createState(this.#options.fen);
  }

  #setPosition([kind, ...tokens]: readonly string[]): void {
    this.#state = undefined;
    const movesIndex = tokens.includes('moves') ? tokens.indexOf('moves') : tokens.length;
    if (kind !== 'fen' && !(kind === 'startpos' && movesIndex === 0)) {
      throw createUsageError('Write: position startpos|fen FEN [moves a3a4 …]');
    }
    const state = this.#createState(
      kind === 'fen' ? tokens.slice(0, movesIndex).join(' ') : this.#options.fen,
    );
    for (const token of tokens.slice(movesIndex + 1)) {
      const action = parseAction(token);
      if (!action) throw createUsageError(`"${token}" is not a move.`);
      const refusal = state.position.ended ? { message: 'The match is over.' } : findRefusal(state, action);
      if (refusal) throw createUsageError(`${action}: ${refusal.message}`);
      state.play(action);
    }
    this.#state = state;
  }

  #findBestMove(task: SearchRequest): string {
    const state = this.#requireState();
    if (state.listMoves().length === 0) return NO_MOVE;
    const onDepth = (finding: SearchResult): void => this.#writeLine(formatInfoLine(finding));
    return this.#engine.findBestMove(state, { ...task, avoidsRepetition: true, onDepth }).action;
  }

  #runPerft([depth]: readonly string[]): void {
    this.#writeLine(`nodes ${countPaths(this.#requireState().position, parseInteger('perft', depth))}`);
  }

  #createState(fen: string | undefined): JungleState {
    return Simulation.start(getRuleset(this.#game, { ...this.#options, fen })).state;
  }

  #requireState(): JungleState {
    if (this.#state) return this.#state;
    throw createUsageError('The last position was refused. Send another.');
  }
}

function parseTask(tokens: readonly string[]): SearchRequest {
  const task: Record<string, number> = {};
  for (let index = 0; index < tokens.length; index += 2) {
    const limit = TASK_FIELDS.get(tokens[index]);
    if (!limit) throw createUsageError('Write: go movetime MS|depth N|nodes N');
    task[limit] = parseInteger(tokens[index], tokens[index + 1]);
  }
  return tokens.length > 0 ? task : DEFAULT_TASK;
}

function formatInfoLine({ depth, score, nodes, ms, action }: SearchResult): string {
  const plies = getPliesToWin(score);
  const scoreText = plies === null ? `cp ${score}` : `win ${plies}`;
  return `info depth ${depth} score ${scoreText} nodes ${nodes} time ${Math.round(ms)} pv ${action}`;
}

function parseInteger(name: string, token = ''): number {
  if (/^\d+$/.test(token)) return Number(token);
  throw createUsageError(`"${name}" takes a whole number, not "${token}".`);
}

function createUsageError(message: string): GridplayError {
  return new GridplayError('bad-usage', message);
}
