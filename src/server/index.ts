export type { Stats } from '../protocol/stats.ts';
export { type Identity, playerIdOf } from '../service/accounts/external-auth.ts';
export type { Consumer, ConsumerTools } from '../service/events/consumer.ts';
export {
  EVENT_VERSION,
  type EventType,
  type MatchEvent,
  type MatchFinished,
  type MatchStarted,
  type StepPlayed,
  type TakenBack,
} from '../service/events/events.ts';
export { DEFAULT_LIMITS, type Limits } from '../service/limits.ts';
export type { Logger } from '../service/monitoring.ts';
export type { Time } from '../service/ports/time-source.ts';
export type { FinishedMatch } from '../service/table/table.ts';
export type { ServerConfig, ServerSettings } from './config.ts';
export { createServer, type Server } from './create-server.ts';
