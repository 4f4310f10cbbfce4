export { createJungleBoard, type JungleScene } from './board.ts';
