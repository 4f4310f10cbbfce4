import type { VNode } from 'preact';

const PATHS = {
  back: 'M15 5l-7 7 7 7',
  bolt: 'M13 3L5 14h6l-1 7 9-11h-6z',
  bulb: 'M9.5 21h5M9 17v-2a6.5 6.5 0 1 1 6 0v2z',
  check: 'M5 13l5 5L19 7',
  close: 'M6 6l12 12M18 6L6 18',
  device: 'M8 3h8a2 2 0 0 1 2 2v14a2 2 0 0 1-2 2H8a2 2 0 0 1-2-2V5a2 2 0 0 1 2-2zM11 17h2',
  download: 'M12 4v11M7 11l5 5 5-5M5 20h14',
  equal: 'M5 9h14M5 15h14',
  eye: 'M2 12c5-9 15-9 20 0-5 9-15 9-20 0zM9.5 12a2.5 2.5 0 1 0 5 0 2.5 2.5 0 1 0-5 0',
  first: 'M6 5v14M18 5l-7 7 7 7',
  flag: 'M5 21V4h13l-3 4.5 3 4.5H5',
  flip: 'M8 20V4M4 8l4-4 4 4M16 4v16M12 16l4 4 4-4',
  forward: 'M9 5l7 7-7 7',
  help: 'M2.5 12a9.5 9.5 0 1 0 19 0 9.5 9.5 0 1 0-19 0M9.5 9.5a2.6 2.6 0 1 1 3.7 2.4c-.8.4-1.2.8-1.2 1.6M12 17v.01',
  last: 'M18 5v14M6 5l7 7-7 7',
  link: 'M9 15l6-6M11 6l1-1a5 5 0 0 1 7 7l-1 1M13 18l-1 1a5 5 0 0 1-7-7l1-1',
  moon: 'M20 14.5A8.5 8.5 0 1 1 9.5 4 7 7 0 0 0 20 14.5z',
  muted: 'M3 9v6h4l5 4V5L7 9zM16 9.5l5 5M21 9.5l-5 5',
  pause: 'M8 5v14M16 5v14',
  pencil: 'M4 20l1-5L16 4l4 4L9 19z',
  people:
    'M5.5 8a3.5 3.5 0 1 0 7 0 3.5 3.5 0 1 0-7 0M2.5 20c0-7 13-7 13 0M16 4.7a3.5 3.5 0 0 1 0 6.6M18.5 15.3c1.8.8 3 2.4 3 4.7',
  person: 'M8 8a4 4 0 1 0 8 0 4 4 0 1 0-8 0M4.5 21c0-8 15-8 15 0',
  play: 'M7 4.5v15L19.5 12z',
  plus: 'M12 5v14M5 12h14',
  redo: 'M15 4l5 5-5 5M20 9H9.5a5.5 5.5 0 0 0 0 11H13',
  replay: 'M4 4v5h5M4.5 9A8.5 8.5 0 1 1 4 14.5M12 8v4.5l3 1.5',
  robot: 'M7 8h10a3 3 0 0 1 3 3v6a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3v-6a3 3 0 0 1 3-3zM12 8V4M9 13v2M15 13v2',
  sliders: 'M4 7h16M4 17h16M9 4v6M15 14v6',
  sound: 'M3 9v6h4l5 4V5L7 9zM16 9a4 4 0 0 1 0 6M18.5 6a8 8 0 0 1 0 12',
  sun: 'M8 12a4 4 0 1 0 8 0 4 4 0 1 0-8 0M12 2v2M12 20v2M2 12h2M20 12h2M5 5l1.4 1.4M17.6 17.6L19 19M5 19l1.4-1.4M17.6 6.4L19 5',
  trash: 'M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13',
  trophy: 'M7 4h10v6a5 5 0 0 1-10 0zM7 6H3c0 4 2 6 4.5 6M17 6h4c0 4-2 6-4.5 6M12 15v5M8 20h8',
  undo: 'M9 4L4 9l5 5M4 9h10.5a5.5 5.5 0 0 1 0 11H11',
  upload: 'M12 16V5M7 9l5-5 5 5M5 20h14',
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
