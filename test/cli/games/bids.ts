export { bids } from '../../support/games.ts';
