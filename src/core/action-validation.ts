import { IllegalAction } from './errors.ts';
import type { ActionOf, AnyGame, Ruleset, StateOf } from './game.ts';
import { isJsonEqual, quoteValue, toFrozenCopy } from './json.ts';
import type { Seat } from './rules.ts';
import { parseWithSchema } from './schema.ts';

/** Validates untrusted `input` from an active seat. Returns the legal action, or throws `IllegalAction`. */
export function validateAction<G extends AnyGame>(
  { game, rules }: Ruleset<G>,
  state: StateOf<G>,
  seat: Seat,
  input: unknown,
): ActionOf<G> {
  // `check` never receives input of unknown shape: the schema, or else the list of legal actions, validates it
  // first.
  let action = game.action
    ? parseAction(game, input)
    : requireListed(rules.actions(state, seat), input, input);
  const refusal = rules.check?.(state, seat, action);
  if (refusal) throw new IllegalAction(refusal.code, refusal.message);
  if (game.action && game.enforceActionList !== false) {
    const legalActions = rules.actions(state, seat);
    if (legalActions !== game.action) action = requireListed(legalActions, action, input);
  }
  return toFrozenCopy(action);
}

/** Validates the shape of an action, independently of the state. */
export function parseAction(game: AnyGame, input: unknown): unknown {
  const schema = game.action;
  if (!schema) return input;
  let problem: string;
  if ('~standard' in schema) {
    const parsed = parseWithSchema(schema, input);
    if (parsed.problem === undefined) return parsed.value;
    problem = parsed.problem;
  } else {
    const listedAction = findEqual(schema, input);
    if (listedAction !== undefined) return listedAction;
    problem = `use one of ${quoteValue(schema)}`;
  }
  throw new IllegalAction('bad-action', `${quoteValue(input)} is not an action of ${game.title}: ${problem}`);
}

function requireListed(legalActions: readonly unknown[], action: unknown, input: unknown): unknown {
  const listed = findEqual(legalActions, action);
  if (listed === undefined)
    throw new IllegalAction('illegal-action', `${quoteValue(input)} is not allowed now.`);
  return listed;
}

function findEqual(actions: readonly unknown[], expected: unknown): unknown {
  if (typeof expected === 'object') return actions.find((action) => isJsonEqual(action, expected));
  // For a short list of strings, several times faster than `includes`.
  for (let index = 0; index < actions.length; index++) if (actions[index] === expected) return expected;
  return undefined;
}
