export { createSnakeBoard } from './board.ts';
