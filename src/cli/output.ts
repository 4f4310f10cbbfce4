import { toPrintable } from '../core/index.ts';

/** Prints plain text. Control characters, as in a player's name, never reach the terminal. */
export function print(text = ''): void {
  console.log(toPrintableLines(text));
}

/** Prints one line of JSON. Control characters that `JSON.stringify` leaves as they are get `\u` escapes. */
export function printJson(value: unknown): void {
  const escapeCharacter = (character: string): string =>
    toPrintable(character) === character
      ? character
      : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  console.log(JSON.stringify(value).replace(/[\p{Cc}\p{Cf}]/gu, escapeCharacter));
}

export function printError(message: string): void {
  console.error(toPrintableLines(`gridplay: ${message}`));
}

export function toPrintableLines(text: string): string {
  return text.split('\n').map(toPrintable).join('\n');
}
