export type { ClockSettings } from '../protocol/requests.ts';
export type { ClockState } from './match-clock.ts';
export { createMatchController, type MatchController } from './match-controller.ts';
export type { MatchControllerSettings } from './settings.ts';
