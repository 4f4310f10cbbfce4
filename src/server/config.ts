import type { IncomingMessage } from 'node:http';
import * as z from 'zod';
import { type AnyGame, GridplayError } from '../core/index.ts';
import { parseWithSchema } from '../core/schema.ts';
import { clockSettings } from '../protocol/requests.ts';
import type { Identity } from '../service/accounts/external-auth.ts';
import type { Consumer } from '../service/events/consumer.ts';
import { DEFAULT_LIMITS, type Limits, NO_RATE_LIMITS } from '../service/limits.ts';
import type { Logger } from '../service/monitoring.ts';
import type { Time } from '../service/ports/time-source.ts';
import type { FinishedMatch } from '../service/table/table.ts';

/** The stream's settings that are plain data. docs/events.md explains each. */
const streamConfig = {
  kafka: z
    .union([z.string().transform((text) => text.split(/[\s,]+/).filter(Boolean)), z.array(z.string())])
    .optional(),
  kafkaTopic: z
    .string()
    .regex(/^[\w.-]{1,180}$/)
    .optional(),
  analysis: z.enum(['here', 'elsewhere']).default('here'),
};

const limitNames = Object.keys(DEFAULT_LIMITS) as (keyof Limits)[];

/** Durations are stored in integer columns. */
const limitsSchema = z.partialRecord(z.enum(limitNames), z.number().min(0)).superRefine((limits, context) => {
  for (const [name, limit] of Object.entries(limits)) {
    if (name.endsWith('Ms') && !Number.isSafeInteger(limit))
      context.addIssue({ code: 'custom', path: [name], message: 'Expected a whole number below 2^53' });
  }
});

/** The settings that are plain data, and so can come from a file. docs/hosting.md explains each. */
const configSchema = z.strictObject({
  port: z.int().min(0).max(65_535).default(8080),
  host: z.string().min(1).default('127.0.0.1'),
  data: z.string().min(1).default('gridplay-data'),
  postgres: z
    .string()
    .regex(/^postgres(ql)?:\/\//, 'Expected a postgres:// URL')
    .optional(),
  redis: z
    .string()
    .regex(/^rediss?:\/\//, 'Expected a redis:// URL')
    .optional(),
  rateLimits: z.boolean().default(true),
  limits: limitsSchema.default({}),
  trustProxy: z.array(z.string()).default([]),
  origins: z.array(z.string()).default([]),
  metricsToken: z.string().min(16).optional(),
  quickClock: clockSettings.optional(),
  ...streamConfig,
  development: z.boolean().default(false),
  logLevel: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
});

export type ServerConfig = z.input<typeof configSchema>;

export interface ServerSettings extends ServerConfig {
  readonly games: readonly AnyGame[];
  /** Called once a finished match is saved. A crash in between skips the call. */
  readonly onFinished?: (match: FinishedMatch) => unknown;
  /** Consumers of the event stream. Unlike `onFinished`, they receive every event at least once. */
  readonly consumers?: readonly Consumer[];
  /** The host app's authentication. It receives each socket's HTTP request, after its `Origin` has been checked. */
  readonly authenticate?: (request: IncomingMessage) => Identity | Promise<Identity>;
  /** Replaces the JSON logger that writes to standard error. */
  readonly log?: Logger;
  /** For tests. */
  readonly time?: Time;
}

export type Config = Omit<z.output<typeof configSchema>, 'limits'> & { readonly limits: Limits };

export function parseConfig(input: unknown): Config {
  const parsed = parseWithSchema(configSchema, input);
  if (parsed.problem !== undefined)
    throw new GridplayError('bad-settings', `Bad server settings: ${parsed.problem}`);
  const { limits, rateLimits, postgres, redis } = parsed.value;
  if ((postgres === undefined) !== (redis === undefined)) {
    throw new GridplayError('bad-settings', 'A cluster needs both "postgres" and "redis".');
  }
  return { ...parsed.value, limits: { ...DEFAULT_LIMITS, ...limits, ...(rateLimits ? {} : NO_RATE_LIMITS) } };
}
