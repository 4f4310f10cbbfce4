import { gridBoard } from 'gridplay/boards';
import { COLUMNS, type game, ROWS } from './game.ts';

export default gridBoard<typeof game>(({ view }) => ({
  columns: COLUMNS,
  cells: Array.from({ length: COLUMNS * ROWS }, (_, cell) => {
    const column = cell % COLUMNS;
    const seat = view.columns[column][ROWS - 1 - Math.floor(cell / COLUMNS)];
    return { seat, text: ['●', '◆'][seat], action: column };
  }),
}));
