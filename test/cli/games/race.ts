export { race } from '../../support/games.ts';
