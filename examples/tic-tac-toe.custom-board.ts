import { type BoardFactory, type Scene, seatStyle } from 'gridplay/boards';
import type { ticTacToe } from './tic-tac-toe.ts';

type Game = typeof ticTacToe;

const createBoard: BoardFactory<Game> = (element, { onAction, onSound } = {}) => {
  let currentScene: Scene<Game> | undefined;
  const root = element.appendChild(document.createElement('div'));
  Object.assign(root.style, { display: 'grid', grid: 'repeat(3, 1fr) / repeat(3, 1fr)', height: '100%' });

  const buttons = Array.from({ length: 9 }, (_, cell) => {
    const button = root.appendChild(document.createElement('button'));
    Object.assign(button.style, { borderRadius: '50%', color: 'white', fontSize: '2rem' });
    button.onclick = () => {
      const seat = currentScene?.seats.find((localSeat) => currentScene?.active.includes(localSeat));
      if (seat !== undefined && currentScene?.actions.includes(cell)) onAction?.(cell, seat);
    };
    return button;
  });

  return {
    show(scene) {
      const previousView = currentScene?.step === scene.step - 1 ? currentScene.view : undefined;
      currentScene = scene;
      scene.view.cells.forEach((seat, cell) => {
        const button = buttons[cell];
        button.textContent = seat === null ? '' : 'XO'[seat];
        button.style.background = seat === null ? '' : seatStyle(seat).color;
        button.ariaLabel = `Cell ${cell + 1}: ${seat === null ? 'empty' : scene.names[seat]}`;
        button.ariaDisabled = String(!scene.actions.includes(cell));
        // Animate only the next step: not a repeated scene, an undo or a seek.
        if (!previousView || previousView.cells[cell] === seat) return;
        onSound?.('move');
        if (!matchMedia('(prefers-reduced-motion)').matches) button.animate({ scale: [0, 1] }, 200);
      });
    },
    async settled() {
      await Promise.allSettled(root.getAnimations({ subtree: true }).map(({ finished }) => finished));
    },
    destroy: () => root.remove(),
  };
};

export default createBoard;
