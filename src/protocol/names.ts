/** The display name of a deleted account. It and the names of the server's bots are reserved. */
export const DELETED_PLAYER_NAME = 'Deleted player';

export function getBotName(bot: string): string {
  return `Bot (${bot})`;
}

/** Characters with no glyph of their own: spaces, marks, fillers, and the blank Braille and musical symbols. */
const INVISIBLE = /[\p{White_Space}\p{M}\p{C}\p{Default_Ignorable_Code_Point}\u2800\u{1d159}\ufffc]/gu;

/** For each letter of the reserved names: the lower-case characters that resemble it in either case. */
const HOMOGLYPHS: Readonly<Record<string, string>> = {
  a: 'аαɑᴀꭺ',
  b: 'вьβʙƅᏼꮟ',
  d: 'ԁԀᴅꭰꮷ',
  e: 'еεҽᴇꭼ',
  l: '1i|ıіӏιʟǀꮮ',
  o: '0оοσօᴏ',
  p: 'рρᴘꮲ',
  r: 'гʀꭱꮢ',
  t: 'тτᴛꭲ',
  y: 'уүγυʏꭹ',
};
const LETTER_BY_HOMOGLYPH = new Map(
  Object.entries(HOMOGLYPHS).flatMap(([letter, homoglyphs]) => Array.from(homoglyphs, (it) => [it, letter])),
);

export function isInvisibleName(name: string): boolean {
  return name.replace(INVISIBLE, '') === '';
}

/**
 * Whether `name` is confusable with that of a deleted player or a server bot, ignoring case, spacing, accents and
 * script.
 */
export function isReservedName(name: string): boolean {
  const visible = name.normalize('NFKD').toLowerCase().replace(INVISIBLE, '');
  const skeleton = Array.from(visible, (character) => LETTER_BY_HOMOGLYPH.get(character) ?? character).join(
    '',
  );
  return /^\P{L}*bot[\p{Ps}<]/u.test(skeleton) || skeleton.replace(/\P{L}/gu, '') === 'deletedplayer';
}
