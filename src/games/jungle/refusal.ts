import type { Refusal } from '../../core/index.ts';
import { encodeMove, NO_MOVE } from './kernel/encoding.ts';
import { buildSituation, createReader } from './kernel/position.ts';
import { listRouteSquares } from './kernel/tables.ts';
import { type JungleAction, splitAction } from './notation.ts';
import type { JungleState } from './state.ts';
import type { Restriction, Route, Situation } from './variant/rule.ts';
import { describeMovement, listCrossings } from './variant/standard-rules.ts';
import type { Variant } from './variant/variant.ts';

/** Used only if an impure variant rule returns a different result than it did at compile time. */
const GENERIC_REFUSAL: Refusal = { code: 'illegal-action', message: 'That move is not allowed.' };

/** The kernel determines legality. For an illegal move, the variant's rules supply the code and message. */
export function findRefusal(state: JungleState, action: JungleAction): Refusal | undefined {
  const move = state.findMove(action);
  if (move === NO_MOVE) return explainIllegalAction(state, action) ?? GENERIC_REFUSAL;
  if (!state.isForbiddenRepetition(move)) return undefined;
  return {
    code: 'repetition',
    message: 'That would make the board look the same for the third time. Try another move.',
  };
}

function explainIllegalAction({ position, turn }: JungleState, action: JungleAction): Refusal | undefined {
  const { board, pieceAt } = createReader(position);
  const names = splitAction(action);
  const [from, to] = names.map(board.named);
  if (!from || !to) return { code: 'off-board', message: `There is no square ${names[from ? 1 : 0]}.` };
  const piece = pieceAt(from);
  if (!piece) return { code: 'no-piece', message: `There is no animal on ${from.name}.` };
  if (piece.side !== turn) {
    return { code: 'not-your-piece', message: `That ${piece.animal.name} is not yours.` };
  }
  if (from === to) {
    return { code: 'must-move', message: `The ${piece.animal.name} has to move to another square.` };
  }
  const { variant } = position.tables;
  const move = buildSituation(position, encodeMove(from.index, to.index));
  const routes = variant.listRoutes(move).filter((route) => route.to === to);
  if (routes.length === 0) return buildUnreachableRefusal(move);
  const obstacles = routes.map((route) => findRouteRefusal(route, move, variant));
  const findPositionRule = (): Restriction<Situation> | undefined =>
    variant.positionRules.find((rule) => !rule.allows(move));
  return (
    (obstacles.every(Boolean) ? obstacles[0] : undefined) ??
    toRefusal(variant.findEntryViolation(move), move) ??
    findTargetRefusal(move, variant) ??
    toRefusal(findPositionRule(), move)
  );
}

function buildUnreachableRefusal(move: Situation): Refusal {
  const { name, jumps, description } = move.animal;
  if (listCrossings(move).some((route) => route.to === move.to)) {
    const direction = jumps.horizontal ? 'only sideways' : 'only up and down the board';
    const message =
      jumps.horizontal || jumps.vertical
        ? `The ${name} jumps over the water ${direction}.`
        : `The ${name} cannot jump over the water.`;
    return { code: 'cannot-jump', message };
  }
  const movement = describeMovement(move.animal);
  const explanation = description ?? (movement && `It moves ${movement}.`);
  return {
    code: 'out-of-reach',
    message: `The ${name} cannot get there.${explanation ? ` ${explanation}` : ''}`,
  };
}

function findRouteRefusal(route: Route, move: Situation, variant: Variant): Refusal | undefined {
  for (const to of route.through ?? []) {
    const entry = { ...move, to };
    const refusal = toRefusal(variant.findEntryViolation(entry), entry);
    if (refusal) return refusal;
  }
  for (const square of listRouteSquares(route)) {
    const blocker = move.pieceAt(square);
    if (!blocker || (route.passesFriends && blocker.side === move.side)) continue;
    return { code: 'blocked', message: `The ${blocker.animal.name} on ${square.name} is in the way.` };
  }
  return undefined;
}

function findTargetRefusal(move: Situation, variant: Variant): Refusal | undefined {
  const occupant = move.pieceAt(move.to);
  if (!occupant) return undefined;
  if (occupant.side === move.side) {
    return { code: 'own-piece', message: `Your own ${occupant.animal.name} is standing there.` };
  }
  const capture = { ...move, victim: occupant.animal };
  return toRefusal(variant.findCaptureViolation(capture), capture);
}

function toRefusal<Move>(rule: Restriction<Move> | undefined, move: Move): Refusal | undefined {
  if (!rule) return undefined;
  return { code: rule.code, message: typeof rule.message === 'string' ? rule.message : rule.message(move) };
}
