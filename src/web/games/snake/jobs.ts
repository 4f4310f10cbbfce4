export { snake as game } from '../../../games/snake/index.ts';
