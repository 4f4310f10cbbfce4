const MAX_NAME_LENGTH = 14;

/** Truncates `name` for a caption, where a long name would push the rest of the sentence out of view. */
export function shortenName(name: string): string {
  const characters = [...name];
  if (characters.length <= MAX_NAME_LENGTH) return name;
  return `${characters
    .slice(0, MAX_NAME_LENGTH - 1)
    .join('')
    .trimEnd()}…`;
}
