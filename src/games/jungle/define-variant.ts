import * as z from 'zod/mini';
import { getRuleset, InvalidOptions } from '../../core/index.ts';
import { useReadableMessages } from '../schema.ts';
import { createJungleGame, type GameIdentity } from './game.ts';
import { type JungleInput, ruleOptions } from './options.ts';
import type { JungleGame } from './rules.ts';
import { type RuleData, type VariantData, variantSchema } from './variant/data.ts';
import type { Rule } from './variant/rule.ts';

/** A variant's data, its base preset and flags, and its rules as data or as code. */
export interface VariantDefinition
  extends GameIdentity,
    Omit<VariantData, 'rules'>,
    Omit<JungleInput, 'fen' | 'variant'> {
  readonly rules?: readonly (Rule | RuleData)[];
}

/**
 * Creates a game from a variant, with Jungle's bots and boards. Throws `InvalidOptions` if the variant is
 * invalid.
 */
export function defineVariant({ id, version, module, rules = [], ...rest }: VariantDefinition): JungleGame {
  const isCodeRule = (rule: Rule | RuleData): rule is Rule => 'kind' in rule;
  const { baseOptions, data } = splitVariant({ ...rest, rules: rules.filter((rule) => !isCodeRule(rule)) });
  const game = createJungleGame(
    { id, title: data.title, version, module },
    { standard: { title: 'Standard', options: {}, rated: true } },
    { baseOptions, data, codeRules: rules.filter(isCodeRule) },
  );
  getRuleset(game);
  return game;
}

/** Validates the contents of a variant file, and separates its preset and flags from its variant data. */
export function splitVariant(value: unknown): { baseOptions: JungleInput; data: VariantData } {
  useReadableMessages();
  const parsed = z.safeParse(z.extend(variantSchema, ruleOptions), value);
  if (!parsed.success) {
    const [{ path, message }] = parsed.error.issues;
    throw new InvalidOptions(`Bad variant: ${path.length > 0 ? `${path.join('.')}: ` : ''}${message}`);
  }
  const entries = Object.entries(JSON.parse(JSON.stringify(parsed.data)));
  return {
    baseOptions: Object.fromEntries(entries.filter(([key]) => key in ruleOptions)),
    data: Object.fromEntries(entries.filter(([key]) => !(key in ruleOptions))),
  };
}
