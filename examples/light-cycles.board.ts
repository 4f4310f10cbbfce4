import { gridBoard } from 'gridplay/boards';
import { getCellIndex, type lightCycles, SIDE } from './light-cycles.ts';

export default gridBoard<typeof lightCycles>(({ view }) => {
  const heads = new Map(view.cycles.map((cycle) => [getCellIndex(cycle), cycle.riding ? '●' : '✕']));
  return [
    { columns: SIDE, cells: view.walls.map((seat, cell) => ({ seat, text: heads.get(cell) })) },
    { text: 'Left', action: 'left', keys: ['ArrowLeft', 'a'] },
    { text: 'Up', action: 'up', keys: ['ArrowUp', 'w'] },
    { text: 'Down', action: 'down', keys: ['ArrowDown', 's'] },
    { text: 'Right', action: 'right', keys: ['ArrowRight', 'd'] },
  ];
});
