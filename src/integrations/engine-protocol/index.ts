export { createEngineEntrant } from './driver.ts';
export { type EngineServerSettings, serveEngine } from './server.ts';
