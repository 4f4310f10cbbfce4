export type { ArenaSettings, Entrant } from './config.ts';
export {
  type ArenaMatch,
  type ArenaSeating,
  BotFault,
  type Connect,
  type DrivenBot,
  type Driver,
  type Fault,
  type FaultKind,
  type Hosting,
} from './driver.ts';
export type { Strength } from './elo.ts';
export type { ArenaResult, BotResult, DuelResult, Incident } from './results.ts';
export { runArena } from './run-arena.ts';
