export type { Board, BoardFactory, BoardSettings, Scene, Sound } from './board.ts';
export { type Cell, type Grid, type GridButton, gridBoard } from './grid/board.ts';
export { createJungleBoard, type JungleScene } from './jungle/index.ts';
export {
  createLaddersBoard,
  createLaddersEditor,
  type EditorScene,
  type EditorSettings,
  type LaddersEditor,
  type LaddersScene,
} from './ladders/index.ts';
export { type SeatStyle, seatStyle } from './seats.ts';
export { createSnakeBoard } from './snake/index.ts';
