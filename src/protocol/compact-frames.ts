import type { AnyGame, Ruleset, Step } from '../core/index.ts';

/**
 * The compact encoding of a step. A turn is `[channel, seat, action, ...draws]`, and a tick is `[channel,
 * ...inputs, ...draws]`. If the game lists its actions, each is encoded as its 1-based index in that list, and 0
 * is no input. A turn omits its action if the list has only one.
 */
export type ShortStepFrame = readonly [channel: number, ...rest: unknown[]];

/**
 * A frame of small integers is encoded as one character for each, which takes one to three bytes in UTF-8. This
 * offset moves the first character out of ASCII, which distinguishes the frame from JSON.
 */
const CHANNEL_OFFSET = 128;
const FIRST_SURROGATE = 0xd800;
const MAX_PACKED_LENGTH = 1000;

export function makeShortStep(game: AnyGame, channel: number, step: Step): string | undefined {
  if (!('action' in step || 'inputs' in step)) return undefined;
  const list = getPrimitiveActions(game);
  const frame: unknown[] = [channel + CHANNEL_OFFSET];
  if ('inputs' in step) for (const input of step.inputs) frame.push(encodeAction(list, input));
  else if (list?.length === 1) frame.push(step.seat);
  else frame.push(step.seat, encodeAction(list, step.action));
  for (const draw of step.draws ?? []) frame.push(draw);
  return frame.length <= MAX_PACKED_LENGTH && frame.every(fitsCharacter)
    ? String.fromCharCode(...frame)
    : JSON.stringify(frame.with(0, channel));
}

/** Decodes a server frame in any encoding to its JSON value. */
export function parseServerFrame(text: string): unknown {
  if (!(text.charCodeAt(0) >= CHANNEL_OFFSET)) return JSON.parse(expandAbbreviations(text));
  const frame = [text.charCodeAt(0) - CHANNEL_OFFSET];
  for (let index = 1; index < text.length; index++) frame.push(text.charCodeAt(index));
  return frame;
}

export function parseShortStep({ game, seats, realTime }: Ruleset, frame: ShortStepFrame): Step {
  const list = getPrimitiveActions(game);
  const action = (code: unknown): unknown => (list ? list[(code as number) - 1] : code) ?? null;
  if (realTime)
    return { inputs: frame.slice(1, 1 + seats).map(action), draws: frame.slice(1 + seats) as number[] };
  const seat = frame[1] as number;
  if (list?.length === 1) return { seat, action: list[0], draws: frame.slice(2) as number[] };
  return { seat, action: action(frame[2]), draws: frame.slice(3) as number[] };
}

function encodeAction(list: readonly unknown[] | undefined, action: unknown): unknown {
  return list ? list.indexOf(action) + 1 : action;
}

function fitsCharacter(value: unknown): value is number {
  return Number.isInteger(value) && (value as number) >= 0 && (value as number) < FIRST_SURROGATE;
}

/**
 * Returns the game's action list if it holds only primitives. Objects are copied into the log, so `indexOf` cannot
 * find them.
 */
export function getPrimitiveActions({ action }: AnyGame): readonly unknown[] | undefined {
  return Array.isArray(action) && action.every((item) => typeof item !== 'object') ? action : undefined;
}

const REPLY_PREFIX = '{"type":"reply","id":';
const TABLE_PREFIX = '{"type":"table","channel":';

/**
 * Serialized JSON contains no control characters, so each can encode a phrase: U+0000 the first, and so on. This
 * list is part of the protocol, and docs/protocol.md repeats it.
 */
const PHRASES = [
  REPLY_PREFIX,
  ',"result":',
  '{"player":{"id":"',
  '","name":"Guest ',
  '","name":"',
  '","bot":false,"registered":false},"token":"',
  TABLE_PREFIX,
  ',"seq":',
  ',"info":{"id":"',
  '","game":"',
  '","gameVersion":',
  ',"preset":"',
  ',"status":"waiting","players":[{"id":"',
  ',"status":"playing","players":[{"id":"',
  ',"status":"over","players":[{"id":"',
  '","bot":false,"present":true}',
  '","bot":false,"present":false',
  ',{"id":"',
  '],"host":"',
  '","minSeats":',
  ',"realTime":false,"listed":',
  ',"realTime":true,"listed":',
  'false,"rated":false',
  ',"rated":true',
  ',"offers":{}',
  ',"briefOptions":[',
  ',"setup":[[',
];

/** A longer frame is mostly game data, so abbreviating it saves little. */
const MAX_ABBREVIATED_LENGTH = 2000;
/** Built on first use, so that a bundler can drop it from clients, which never abbreviate. */
let phrasePattern: RegExp | undefined;

export function abbreviate(text: string): string {
  if (
    text.length > MAX_ABBREVIATED_LENGTH ||
    !(text.startsWith(REPLY_PREFIX) || text.startsWith(TABLE_PREFIX))
  )
    return text;
  phrasePattern ??= new RegExp(PHRASES.map((phrase) => phrase.replace(/[[\]{}]/g, '\\$&')).join('|'), 'g');
  return text.replace(phrasePattern, (phrase) => String.fromCharCode(PHRASES.indexOf(phrase)));
}

export function expandAbbreviations(text: string): string {
  return text.replace(/[^ -\uffff]/g, (code) => PHRASES[code.charCodeAt(0)]);
}
