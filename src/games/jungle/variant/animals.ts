import { InvalidOptions } from '../../../core/index.ts';
import { type Flags, type Jumps, NO_JUMPS } from '../flags.ts';
import type { Side } from './board.ts';
import type { AnimalData, Offset, PatternName, VariantData } from './data.ts';

export interface Animal {
  readonly name: string;
  /** Upper case. A FEN writes Black's pieces in lower case. */
  readonly letter: string;
  /** The animal captures animals of this rank or lower. */
  readonly rank: number;
  readonly emoji?: string;
  readonly moves: PatternName | readonly Offset[];
  readonly range: number;
  readonly swims: boolean;
  readonly jumps: Jumps;
  readonly description?: string;
}

export interface Piece {
  readonly animal: Animal;
  readonly side: Side;
}

/** Returns the standard animals for `flags` with the variant's changes applied, sorted by ascending rank. */
export function buildAnimals(flags: Flags, { animals: changes = {} }: VariantData): Animal[] {
  const dataByName = getStandardAnimals(flags);
  for (const [name, change] of Object.entries(changes)) {
    const standard = dataByName.get(name);
    if (change)
      dataByName.set(name, { ...standard, ...change, jumps: { ...standard?.jumps, ...change.jumps } });
    else if (!dataByName.delete(name)) throw new InvalidOptions(`There is no ${name} to remove.`);
  }
  const animals = [...dataByName].map(([name, data]) => resolveAnimal(name, data));
  for (const { name, letter } of animals) {
    const first = animals.find((other) => other.letter === letter)?.name;
    if (first !== name) throw new InvalidOptions(`The ${first} and the ${name} share the letter ${letter}.`);
  }
  return animals.sort((a, b) => a.rank - b.rank);
}

function getStandardAnimals(flags: Flags): Map<string, AnimalData> {
  const createAnimal = (letter: string, emoji: string, abilities?: AnimalData): AnimalData => ({
    letter,
    rank: flags.order.indexOf(letter) + 1,
    emoji,
    ...abilities,
  });
  return new Map([
    ['rat', createAnimal('R', '🐀', { swims: true })],
    ['cat', createAnimal('C', '🐱')],
    ['dog', createAnimal('D', '🐶', { swims: flags.dogSwims })],
    ['wolf', createAnimal('W', '🐺')],
    ['leopard', createAnimal('P', '🐆', { jumps: flags.leopardJump })],
    ['tiger', createAnimal('T', '🐯', { jumps: flags.tigerJump })],
    ['lion', createAnimal('L', '🦁', { jumps: flags.lionJump })],
    ['elephant', createAnimal('E', '🐘')],
  ]);
}

function resolveAnimal(name: string, { letter, rank, jumps, ...rest }: AnimalData): Animal {
  if (letter === undefined || rank === undefined) {
    throw new InvalidOptions(`The ${name} is a new animal, so it needs a "letter" and a "rank".`);
  }
  return Object.freeze({
    name,
    letter: letter.toUpperCase(),
    rank,
    moves: 'orthogonal',
    range: 1,
    swims: false,
    jumps: { ...NO_JUMPS, ...jumps },
    ...rest,
  });
}
