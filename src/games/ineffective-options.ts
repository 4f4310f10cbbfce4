import { type IneffectiveOption, isJsonEqual } from '../core/index.ts';

/** By option: the option that cancels it at present, or false if none does. */
export type Cancellations<Options> = { readonly [Key in keyof Options]?: (keyof Options & string) | false };

/**
 * Returns each option that has a cause in `cancellations` and differs from `defaults`. A default value is skipped,
 * because the caller may have inherited it from a preset.
 */
export function selectIneffectiveOptions<Options extends object>(
  options: Options,
  defaults: Options,
  cancellations: Cancellations<Options>,
): IneffectiveOption[] {
  return (Object.keys(cancellations) as (keyof Options & string)[]).flatMap((option) => {
    const cause: string | false | undefined = cancellations[option];
    return cause && !isJsonEqual(options[option], defaults[option]) ? [{ option, cause }] : [];
  });
}
