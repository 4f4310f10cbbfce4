import * as z from 'zod';
import { isInvisibleName, isReservedName } from './names.ts';

const HOUR_MS = 3_600_000;

const id = z.string().regex(/^[^\p{Cc}\p{Cs}]{0,64}$/u, 'Expected up to 64 printable characters');
const count = z.int().min(0);
const name = z
  .string()
  .trim()
  .min(1, 'A name cannot be empty')
  .max(40, 'A name has at most 40 characters')
  .regex(
    /^[^\p{Cc}\p{Cs}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]*$/u,
    'A name cannot hold control characters',
  );
const newName = name
  .refine((text) => !isInvisibleName(text), 'A name needs a visible character')
  .refine((text) => !isReservedName(text), 'That name looks like one that the server uses');
const password = z.string().max(256, 'A password has at most 256 characters');
const newPassword = password.min(8, 'A password has at least 8 characters');
const duration = z
  .int()
  .min(100)
  .max(72 * HOUR_MS);
const offerKind = z.enum(['draw', 'takeback', 'rematch']);
/** The version of each game whose rules the client runs itself. */
const rules = z.record(id, z.int()).optional();

export const clockSettings = z.union([
  z.strictObject({ initialMs: duration, incrementMs: count.max(HOUR_MS).optional() }),
  z.strictObject({ perMoveMs: duration }),
]);

const page = {
  after: z.string().max(128).optional().describe('The `next` of the page before'),
  limit: z.int().min(1).max(100).optional(),
};

export const leaderboardQuery = {
  kind: z.enum(['rating', 'wins', 'score']).optional(),
  period: z.enum(['all', 'week']).optional(),
  preset: id.optional(),
  player: id.optional().describe('Whose own rank to add'),
  around: id.optional().describe('Instead of `after`: the player to put in the middle of the page'),
  ...page,
};

export const historyQuery = { game: id.optional(), ...page };

function defineRequest<Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape,
): z.ZodObject<{ id: z.ZodInt; type: z.ZodLiteral<Type> } & Shape, z.core.$strict> {
  return z.strictObject({ id: count, type: z.literal(type), ...shape });
}

/** The schema of every client request. docs/protocol.md documents each. */
export const requestSchema = z.discriminatedUnion(
  'type',
  [
    defineRequest('hello', {
      protocol: z.int(),
      token: z.string().max(128).optional(),
      name: newName.optional(),
      bot: z.boolean().optional(),
      abbreviate: z.boolean().optional(),
    }),
    defineRequest('ping', { roundTripMs: count.optional() }),

    defineRequest('register', { name: newName, password: newPassword }),
    defineRequest('signIn', { name, password }),
    defineRequest('rename', { name: newName }),
    defineRequest('changePassword', { current: password, password: newPassword }),
    defineRequest('signOut', { everywhere: z.boolean().optional() }),
    defineRequest('deleteAccount', { password: password.optional() }),

    defineRequest('create', {
      game: id,
      options: z.unknown().optional(),
      seats: z.int().optional(),
      bots: z.array(id.nullable()).max(64).optional(),
      clock: clockSettings.optional(),
      listed: z.boolean().optional(),
      rated: z.boolean().optional(),
      onLeave: z.enum(['forfeit', 'claim']).optional(),
      rules,
    }),
    defineRequest('join', { table: id, rules }),
    defineRequest('watch', { table: id, rules }),
    defineRequest('queue', {
      game: id,
      preset: id.optional(),
      seats: z.int().optional(),
      ticket: id.optional(),
      rules,
    }),
    defineRequest('unqueue', { ticket: id.optional() }),

    defineRequest('addBot', { table: id, bot: id.optional(), seat: count.optional() }),
    defineRequest('freeSeat', { table: id, seat: count }),
    defineRequest('start', { table: id }),
    defineRequest('play', { table: id, action: z.unknown(), seen: count.optional(), step: count.optional() }),
    defineRequest('resign', { table: id }),
    defineRequest('claimWin', { table: id }),
    defineRequest('offer', { table: id, kind: offerKind }),
    defineRequest('decline', { table: id, kind: offerKind }),
    defineRequest('leave', { table: id }),

    defineRequest('games', {}),
    defineRequest('tables', { game: id.optional() }),
    defineRequest('peek', { table: id }),
    defineRequest('record', { table: id }),
    defineRequest('leaderboard', { game: id, ...leaderboardQuery }),
    defineRequest('profile', { player: id.optional() }),
    defineRequest('history', { player: id.optional(), ...historyQuery }),
  ],
  { error: (issue) => (issue.code === 'invalid_union' ? 'There is no such request' : undefined) },
);

export type Request = z.infer<typeof requestSchema>;
export type RequestType = Request['type'];
export type RequestOf<Type extends RequestType> = Extract<Request, { type: Type }>;
/** A request without its envelope. */
export type Params<Type extends RequestType> = Omit<RequestOf<Type>, 'id' | 'type'>;
export type ClockSettings = z.infer<typeof clockSettings>;
export type OfferKind = z.infer<typeof offerKind>;
