export { drift } from '../../support/games.ts';
