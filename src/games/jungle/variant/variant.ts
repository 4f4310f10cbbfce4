import { InvalidOptions } from '../../../core/index.ts';
import type { Flags } from '../flags.ts';
import { type Animal, buildAnimals } from './animals.ts';
import { type Board, buildBoard } from './board.ts';
import type { RuleData, VariantData } from './data.ts';
import {
  type Capture,
  captureException,
  captureRule,
  type Departure,
  type Entry,
  type Exception,
  entryException,
  entryRule,
  filterByKind,
  type PositionRule,
  type Restriction,
  type Route,
  type Rule,
} from './rule.ts';
import { createJumpRule, createStandardRules, stepRule } from './standard-rules.ts';

const STANDARD_START = 'l5t/1d3c1/r1p1w1e/7/7/7/E1W1P1R/1C3D1/T5L w';

/** An uncompiled rule set: the input of `compileTables`. */
export interface Variant {
  readonly flags: Flags;
  readonly board: Board;
  readonly animals: readonly Animal[];
  readonly start: string;
  /** False if it differs from standard Jungle only in `flags`. */
  readonly isCustom: boolean;
  readonly positionRules: readonly PositionRule[];
  /** True if entry and capture rules read only a square's terrain and owner. */
  readonly dependsOnTerrainOnly: boolean;
  listRoutes(departure: Departure): Route[];
  /** Returns the first rule that rejects the move, if any. */
  findEntryViolation(entry: Entry): Restriction<Entry> | undefined;
  findCaptureViolation(capture: Capture): Restriction<Capture> | undefined;
}

export function buildVariant(flags: Flags, data: VariantData, codeRules: readonly Rule[]): Variant {
  const board = buildBoard(data);
  if (data.start === undefined && (board.width !== 7 || board.height !== 9)) {
    throw new InvalidOptions(
      `A ${board.width}×${board.height} board needs a "start": its first position, as a FEN.`,
    );
  }
  const animals = buildAnimals(flags, data);
  const variantRules = [
    ...(data.rules ?? []).map((rule) => buildDataRule(rule, animals, board)),
    ...codeRules,
  ];
  const standard = selectStandardRules(flags, data.without ?? []);
  const movements = [stepRule, createJumpRule(flags), ...filterByKind(variantRules, 'movement')];
  return {
    flags,
    board,
    animals,
    start: data.start ?? STANDARD_START,
    isCustom: Object.keys(data).length + codeRules.length > 0,
    positionRules: filterByKind(variantRules, 'position'),
    dependsOnTerrainOnly: codeRules.every(({ kind }) => kind === 'movement' || kind === 'position'),
    listRoutes: (departure) => movements.flatMap((movement) => movement.routes(departure)),
    findEntryViolation: createViolationFinder(
      filterByKind(variantRules, 'entry'),
      filterByKind(variantRules, 'entry-exception'),
      filterByKind(standard, 'entry'),
    ),
    findCaptureViolation: createViolationFinder(
      filterByKind(variantRules, 'capture'),
      filterByKind(variantRules, 'capture-exception'),
      filterByKind(standard, 'capture'),
    ),
  };
}

function selectStandardRules(flags: Flags, excludedCodes: readonly string[]): Rule[] {
  const rules = createStandardRules(flags);
  const codes = rules.map(({ code }) => code);
  const unknown = excludedCodes.find((code) => !codes.includes(code));
  if (unknown === undefined) return rules.filter(({ code }) => !excludedCodes.includes(code));
  throw new InvalidOptions(`"without" names "${unknown}", but the standard rules are ${codes.join(', ')}.`);
}

function createViolationFinder<Move>(
  variantRules: readonly Restriction<Move>[],
  exceptions: readonly Exception<Move>[],
  standard: readonly Restriction<Move>[],
): (move: Move) => Restriction<Move> | undefined {
  return (move) => {
    const isViolated = (rule: Restriction<Move>): boolean => !rule.allows(move);
    return (
      variantRules.find(isViolated) ??
      (exceptions.some((rule) => rule.when(move)) ? undefined : standard.find(isViolated))
    );
  };
}

/** Converts a rule from `RuleData` to a `Rule`. */
function buildDataRule(data: RuleData, animals: readonly Animal[], { terrains }: Board): Rule {
  const isAnimal = createNameMatcher(data.animal, animals, 'animal');
  const isVictim = createNameMatcher(data.victim, animals, 'animal');
  const isFrom = createNameMatcher(data.from, terrains, 'terrain');
  const isTo = createNameMatcher(data.to, terrains, 'terrain');
  const matchesMove = ({ animal, victim, from, to }: Entry & { victim?: Animal }): boolean =>
    isTo(to.terrain) && isFrom(from.terrain) && isAnimal(animal.name) && (!victim || isVictim(victim.name));

  if (data.allow)
    return data.allow === 'entry'
      ? entryException({ when: matchesMove })
      : captureException({ when: matchesMove });
  if (data.forbid === 'entry') {
    return entryRule({
      code: data.code ?? 'cannot-enter',
      message: data.message ?? (({ animal, to }) => `The ${animal.name} cannot go into the ${to.terrain}.`),
      allows: (entry) => !matchesMove(entry),
    });
  }
  return captureRule({
    code: data.code ?? 'cannot-capture',
    message:
      data.message ?? (({ animal, victim }) => `The ${animal.name} cannot take the ${victim.name} there.`),
    allows: (capture) => !matchesMove(capture),
  });
}

function createNameMatcher(
  expected: string | readonly string[] | undefined,
  available: readonly { name: string }[],
  kind: string,
): (name: string) => boolean {
  if (expected === undefined) return () => true;
  const names = new Set([expected].flat());
  const validNames = available.map(({ name }) => name);
  for (const name of names) {
    if (validNames.includes(name)) continue;
    throw new InvalidOptions(
      `A rule names the ${kind} "${name}", but there are only ${validNames.join(', ')}.`,
    );
  }
  return (name) => names.has(name);
}
