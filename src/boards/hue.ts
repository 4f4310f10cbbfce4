/** Hashes `name` to a hue, for something that has no built-in colour, such as a custom terrain or food kind. */
export function hashToHue(name: string): number {
  let hue = 0;
  for (const character of name) hue = (hue * 31 + character.charCodeAt(0) * 47) % 360;
  return hue;
}
