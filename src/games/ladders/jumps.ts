import { InvalidOptions } from '../../core/index.ts';
import type { Jump } from './jump-list.ts';

/** The jump that applies when a piece lands on a cell. */
export interface Link {
  readonly jump: Jump;
  /** The jump's other end. */
  readonly to: number;
  /** The next link, if the `chain` option is set. */
  next: Link | undefined;
  /** The final cell, after all chained jumps. */
  end: number;
}

/** A validation error that carries the invalid jumps, so that a file parser can report their lines. */
export class InvalidJumps extends InvalidOptions {
  readonly jumps: readonly Jump[];

  constructor(message: string, jumps: readonly Jump[]) {
    super(message);
    this.jumps = jumps;
  }
}

const UNRESOLVED = -1;
const RESOLVING = -2;
const MAX_LISTED_CELLS = 12;

/** Indexes `jumps` by the cells that trigger them. Throws `InvalidJumps` if any is invalid. */
export function linkJumps(jumps: readonly Jump[], cells: number, chain: boolean): Map<number, Link> {
  const links = new Map<number, Link>();
  const addLink = (jump: Jump, from: number, to: number): void => {
    const other = links.get(from)?.jump;
    if (other) {
      const description = `the ${describeJump(other)} and the ${describeJump(jump)}`;
      throw new InvalidJumps(`Two jumps start on cell ${from}: ${description}.`, [other, jump]);
    }
    links.set(from, { jump, to, next: undefined, end: UNRESOLVED });
  };
  for (const jump of jumps) {
    const error = findJumpError(jump, cells);
    if (error) throw new InvalidJumps(error, [jump]);
    addLink(jump, jump.from, jump.to);
    if (jump.twoWay) addLink(jump, jump.to, jump.from);
  }
  // A two-way snake does not chain: its other end holds only the same snake, which applies once.
  if (chain) for (const link of links.values()) if (!link.jump.twoWay) link.next = links.get(link.to);
  for (const link of links.values()) resolveEnd(link);
  return links;
}

/** Formats `cells` for a message, truncated to `MAX_LISTED_CELLS`. */
export function formatCells(cells: readonly number[], separator = ', '): string {
  const listed = cells.slice(0, MAX_LISTED_CELLS).join(separator);
  const omittedCount = cells.length - MAX_LISTED_CELLS;
  return omittedCount > 0 ? `${listed} and ${omittedCount} more` : listed;
}

function findJumpError(jump: Jump, cells: number): string | undefined {
  const { kind, from, to } = jump;
  const isCell = (cell: number): boolean => Number.isInteger(cell) && cell >= 1 && cell <= cells;
  if (!isCell(from) || !isCell(to)) {
    return `The ${describeJump(jump)} is off the board, whose cells are 1 to ${cells}.`;
  }
  if (from === to) return `The jump on cell ${from} leads to itself.`;
  if (from === cells) return `The ${describeJump(jump)} starts on the last cell.`;
  if (kind === 'snake' && to > from) return `The ${describeJump(jump)} goes up: give its head first.`;
  if (kind === 'ladder' && to < from) return `The ${describeJump(jump)} goes down: give its foot first.`;
  return undefined;
}

function describeJump({ kind, from, to, twoWay }: Jump): string {
  return `${twoWay ? 'two-way ' : ''}${kind} from ${from} to ${to}`;
}

function resolveEnd(first: Link): void {
  const path: Link[] = [];
  let link: Link | undefined = first;
  for (; link?.end === UNRESOLVED; link = link.next) {
    link.end = RESOLVING;
    path.push(link);
  }
  if (link?.end === RESOLVING) {
    const loop = path.slice(path.indexOf(link)).map(({ jump }) => jump);
    const cells = formatCells([...loop.map(({ from }) => from), loop[0].from], ' → ');
    throw new InvalidJumps(`Chained jumps go round in a loop: ${cells}.`, loop);
  }
  const end = link ? link.end : path[path.length - 1].to;
  for (const passed of path) passed.end = end;
}
