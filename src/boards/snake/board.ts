import type { snake } from '../../games/snake/index.ts';
import type { Board, BoardSettings } from '../board.ts';
import { setAttributes } from '../dom.ts';
import { AnimationTracker, prefersReducedMotion } from '../motion.ts';
import { mountBoard } from '../mount.ts';
import { Animator, type SnakeScene } from './animator.ts';
import { listenForKeys, listenForSwipes, type SteeringHandler } from './input.ts';
import { type Palette, watchPalette } from './palette.ts';
import { BORDER_PX, Renderer } from './renderer.ts';

const CSS = `
:host { aspect-ratio: var(--ratio, 1); --frame: var(--gp-snake-frame, light-dark(#5a8a3a, #4a6644)); }
.screen {
  position: relative; box-sizing: content-box; overflow: hidden;
  border: ${BORDER_PX}px solid var(--frame); border-radius: var(--radius);
}
.screen.open { border-style: dotted; border-color: color-mix(in srgb, var(--frame) 55%, transparent); }
canvas { position: absolute; width: 100%; height: 100%; }
.palette { position: absolute; }
.palette i { transition: color 1ms !important; forced-color-adjust: none; }`;

const SHAKE_KEYFRAMES = [0, -5, 4, -3, 2, 0].map((x) => ({ translate: `${x}px ${-x / 2}px` }));

export function createSnakeBoard(
  element: HTMLElement,
  { onAction, onSound }: BoardSettings<typeof snake> = {},
): Board<typeof snake> {
  const renderer = new Renderer();
  const activity = new AnimationTracker();
  const lifetime = new AbortController();
  const paletteWatcher = watchPalette(() => {
    palette = undefined;
    requestFrame();
  });
  const host = mountBoard(element, 'snake', CSS, renderer.element, paletteWatcher.element);
  let animator: Animator | undefined;
  let palette: Palette | undefined;
  let containerSize = { width: 0, height: 0 };
  let frameRequest = 0;

  const resizeObserver = new ResizeObserver(([{ contentRect }]) => {
    containerSize = contentRect;
    palette = undefined;
    requestFrame();
  });
  resizeObserver.observe(host);

  const steering: SteeringHandler = {
    getSeats: () => (animator && !animator.scene.outcome ? animator.scene.seats : []),
    onDirection(direction, seat) {
      const displayedSnake = animator?.motions[seat].snake;
      if (!animator?.scene.view.snakes[seat].alive) return;
      if (direction !== displayedSnake?.heading) onSound?.('turn');
      onAction?.(direction, seat);
    },
  };
  listenForKeys(steering, lifetime.signal);
  listenForSwipes(host, steering);

  function requestFrame(): void {
    if (lifetime.signal.aborted) return;
    frameRequest ||= requestAnimationFrame((frameTime) => {
      frameRequest = 0;
      if (!animator) return;
      palette ??= paletteWatcher.read();
      renderer.paint(animator, containerSize, palette, frameTime);
      if (frameTime < animator.endTime) requestFrame();
    });
  }

  function playEventFeedback({ events, seats }: SnakeScene): void {
    for (const event of events) {
      if (event.type !== 'eat' && event.type !== 'die') continue;
      const isOwn = seats.includes(event.seat);
      if (isOwn || seats.length === 0 || event.type === 'die') onSound?.(event.type);
      if (isOwn && event.type === 'die' && !prefersReducedMotion())
        renderer.element.animate(SHAKE_KEYFRAMES, 260);
    }
  }

  return {
    show(scene) {
      const now = performance.now();
      const { view, seats, outcome } = scene;
      const isNewStep = animator?.canAnimateTo(scene) && scene.step > animator.scene.step;
      if (animator?.canAnimateTo(scene)) animator.advance(scene, now);
      else animator = new Animator(scene);
      host.style.setProperty('--ratio', String(Math.max(0.75, Math.min(2, view.width / view.height))));
      host.style.touchAction = seats.length > 0 && !outcome ? 'none' : '';
      renderer.element.classList.toggle('open', view.wrap);
      setAttributes(renderer.element, { 'aria-label': describeScene(scene) });
      if (animator.endTime > now) activity.extendAnimation(animator.endTime - now);
      requestFrame();
      if (isNewStep) playEventFeedback(scene);
    },
    settled: () => activity.settled(),
    destroy() {
      lifetime.abort();
      resizeObserver.disconnect();
      cancelAnimationFrame(frameRequest);
      activity.endAnimation();
      host.remove();
    },
  };
}

function describeScene({ view, names }: SnakeScene): string {
  const snakes = view.snakes.map(
    ({ alive, score }, seat) => `${names[seat]}: ${score}${alive ? '' : ', out'}.`,
  );
  return [`Snake board, ${view.width} by ${view.height}.`, ...snakes].join(' ');
}
