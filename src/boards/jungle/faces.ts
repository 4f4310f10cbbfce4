/** The right half of a face, within -30 to 30 on both axes. It is drawn twice, once mirrored. */
export interface Face {
  /** Filled shapes that share one outline. */
  readonly silhouette: readonly Shape[];
  readonly patches: readonly Shape[];
  /** Path data for thin dark strokes. */
  readonly lines: string;
}

export type Shape = readonly [color: string, path: string];

export const INK = '#33251a';
const PINK = '#f2a3a8';
const CREAM = '#fff6e6';

const buildOval = (x: number, y: number, rx: number, ry = rx): string =>
  `M${x - rx} ${y}a${rx} ${ry} 0 1 0 ${2 * rx} 0a${rx} ${ry} 0 1 0 ${-2 * rx} 0`;

const buildEye = (x: number, y: number, iris?: string): Shape[] => [
  ...(iris ? [[iris, buildOval(x, y, 4.3, 3.9)] as const] : []),
  [INK, buildOval(x, y, iris ? 2.4 : 2.8, 3.2)],
  ['#fff', buildOval(x + 0.7, y - 1.2, 1)],
];

const buildNose = (color: string, y: number): Shape => [color, `M0 ${y}H3.5Q5.5 ${y + 1} 0 ${y + 5}z`];
const buildSmile = (y: number): string => `M0 ${y}v2q2.5 4 6 1`;

export const FACES: ReadonlyMap<string, Face> = new Map(
  Object.entries({
    rat: {
      silhouette: [
        ['#a39a98', buildOval(16.5, -13, 11.5)],
        ['#b9b1ae', 'M0-16C14-16 19-6 17 3C15 12 7 22 0 23z'],
      ],
      patches: [
        [PINK, 'M11-14.5C12-23 25-22 24.5-12C24-8 20-5 17.5-5.5C17-9 15-12 11-14.5z'],
        ['#fff', 'M.4 22H3.2V27H.4z'],
        ['#e5738a', buildOval(0, 18, 4, 3.2)],
        ...buildEye(7.5, 2),
      ],
      lines: 'M8 13l16-3M8 16l16 2M3.2 22.5V27H0V23',
    },
    cat: {
      silhouette: [['#55525e', 'M0-15Q5-15 8-14L21-26Q25-14 22-5C28 12 15 22 0 22z']],
      patches: [
        [PINK, 'M12.5-13L19.5-20Q21-14 19.5-8z'],
        [CREAM, 'M0-6C2 5 12 7 12 14Q9 22 0 22z'],
        buildNose('#e5738a', 7),
        ...buildEye(10, 0, '#b9e06a'),
      ],
      lines: `${buildSmile(12)}M13 10l15-2M13 13.5l14 3`,
    },
    dog: {
      silhouette: [
        ['#e2b27b', 'M0-21C14-21 19-12 19 2C19 16 10 22 0 22z'],
        ['#7d4a26', 'M11-19C24-23 31-2 27 9C24 15 18 11 18 4C18-6 16-13 11-19z'],
        ['#ee6f7e', buildOval(0, 21, 4.5, 6)],
      ],
      patches: [
        [CREAM, 'M0-21H2C2-2 12 3 12 12Q10 20 0 18z'],
        [INK, buildOval(0, 7, 5.5, 4)],
        ...buildEye(9, -4),
      ],
      lines: 'M0 10v4q4 6 9 1',
    },
    wolf: {
      silhouette: [['#7f8fa6', 'M0-16L7-15L19-29Q24-18 21-7L28 4L23 5L26 12L12 18L6 25L0 27z']],
      patches: [
        ['#3f4a5c', 'M12-14L18.5-22Q20-16 18.5-10zM0-16H4L0-3z'],
        ['#eef1f5', 'M0 6L4 2Q12 7 23 5L26 12L12 18L6 25L0 27z'],
        ['#ffd04d', 'M5-1L16-6Q15 3 5-1z'],
        [INK, buildOval(10.5, -1.8, 1.9)],
        [INK, 'M0 13H4Q6.5 15 0 20z'],
      ],
      lines: 'M4.5-1L17-6.5M0 20v1.5q4 1 7-3',
    },
    leopard: {
      silhouette: [
        ['#f4cd56', buildOval(16, -16, 7.5)],
        ['#f4cd56', 'M0-19C15-19 23-9 23 3C23 15 11 23 0 23z'],
      ],
      patches: [
        ['#5b3d1e', buildOval(17, -17.5, 3.5)],
        [
          '#5b3d1e',
          [
            [0, -14],
            [7, -14],
            [3.5, -8.5],
            [13, -10],
            [18.5, -4],
            [19, 3.5],
            [13.5, 7.5],
            [16.5, 12],
          ]
            .map(([x, y]) => buildOval(x, y, 2))
            .join(''),
        ],
        [CREAM, buildOval(4, 15, 7, 6.5)],
        buildNose('#b5583f', 8),
        ...buildEye(9, -1, '#d3ec9c'),
      ],
      lines: buildSmile(13),
    },
    tiger: {
      silhouette: [
        ['#f2862b', buildOval(17, -17, 7.5)],
        ['#f2862b', 'M0-20C16-20 23-11 24-1L28 7L24 9L25 14C18 22 8 24 0 24z'],
      ],
      patches: [
        [CREAM, buildOval(18, -18.5, 3.5)],
        [CREAM, 'M0 8C8 3 11 14 24 9L25 14C18 22 8 24 0 24z'],
        [INK, 'M0-18L10-16L0-14zM0-12L7-10.5L0-8.5zM22-9L14-6L23.5-4zM24.5 0L14 3.5L27 5z'],
        buildNose('#d4566a', 7),
        ...buildEye(9, -1),
      ],
      lines: `${buildSmile(12)}M13 15l7 1`,
    },
    lion: {
      silhouette: [
        ['#a9541f', 'M0-29Q7-30 10-25Q19-27 21-19Q29-16 27-8Q32-1 27 5Q30 14 22 17Q21 26 12 25Q7 30 0 29z'],
      ],
      patches: [
        ['#f6c063', buildOval(14, -14, 5.5)],
        ['#c97b35', buildOval(14.5, -14.5, 2.6)],
        ['#f6c063', 'M0-14Q4-18 9-15C16-11 18-4 17 4C16 15 8 21 0 21z'],
        [CREAM, buildOval(3.5, 12.5, 6.5, 6)],
        buildNose('#6b3a22', 5),
        ...buildEye(8, -2),
      ],
      lines: buildSmile(10),
    },
    elephant: {
      silhouette: [
        ['#8d9db5', 'M9-16C22-28 32-16 30-3C29 10 20 17 12 8z'],
        [CREAM, 'M6 9Q7 21 15 22Q11 16 12 7z'],
        ['#aebbd0', 'M0-21C11-21 16-13 15-3C15 6 9 9 6 12L5 25Q5 29 0 29z'],
      ],
      patches: [['#e9b4bb', 'M17-13C23-19 27-12 26-4C25 4 21 8 17 5Q19-4 17-13z'], ...buildEye(7.5, -4)],
      lines: 'M0 10.5l2.5-.5M0 16l2.5-.5M0 21.5l2.5-.5M13-14Q17-5 13 4',
    },
  } satisfies Record<string, Face>),
);
