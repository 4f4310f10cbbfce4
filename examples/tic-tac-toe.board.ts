import { gridBoard } from 'gridplay/boards';
import type { ticTacToe } from './tic-tac-toe.ts';

export default gridBoard<typeof ticTacToe>(({ view }) => ({
  columns: 3,
  cells: view.cells.map((seat, cell) => ({ seat, text: seat === null ? '' : 'XO'[seat], action: cell })),
}));
