export { createBattlesnakeEntrant } from './driver.ts';
export { type BattlesnakeServer, type BattlesnakeServerSettings, serveBattlesnake } from './server.ts';
