/** The directions in which an animal can jump over water: along a rank, and along a file. */
export interface Jumps {
  readonly horizontal: boolean;
  readonly vertical: boolean;
}

/** The flags in which Jungle's rule sets differ. docs/jungle.md explains each. */
export interface Flags {
  /** The eight animals' letters, weakest first. */
  readonly order: string;
  readonly elephantTakesRat: boolean;
  readonly elephantTakesTrappedRat: boolean;
  readonly waterRatTakesLandRat: boolean;
  readonly landRatTakesWaterRat: boolean;
  readonly waterRatTakesElephant: boolean;
  readonly lionJump: Jumps;
  readonly tigerJump: Jumps;
  readonly leopardJump: Jumps;
  readonly ownSwimmerBlocksJump: boolean;
  readonly dogSwims: boolean;
  readonly ownTrapWeakens: boolean;
  readonly trappedCanCapture: boolean;
  readonly equalRanksBothDie: boolean;
}

export const NO_JUMPS: Jumps = { horizontal: false, vertical: false };

export const DEFAULT_FLAGS: Flags = {
  order: 'RCDWPTLE',
  elephantTakesRat: false,
  elephantTakesTrappedRat: true,
  waterRatTakesLandRat: false,
  landRatTakesWaterRat: false,
  waterRatTakesElephant: false,
  lionJump: { horizontal: true, vertical: true },
  tigerJump: { horizontal: true, vertical: true },
  leopardJump: NO_JUMPS,
  ownSwimmerBlocksJump: true,
  dogSwims: false,
  ownTrapWeakens: false,
  trappedCanCapture: true,
  equalRanksBothDie: false,
};

const DOG_OVER_WOLF = 'RCWDPTLE';
const HORIZONTAL: Jumps = { horizontal: true, vertical: false };
const VERTICAL: Jumps = { horizontal: false, vertical: true };

/** Presets by name. `flags` holds the differences from the defaults. A preset without `title` is not offered to players. */
export const PRESETS = {
  chinese: { title: 'Chinese', flags: {} },
  leiden: {
    title: 'Leiden',
    flags: {
      order: DOG_OVER_WOLF,
      elephantTakesRat: true,
      waterRatTakesLandRat: true,
      landRatTakesWaterRat: true,
    },
  },
  'tiger-vertical': { title: 'Tiger jumps lengthwise', flags: { tigerJump: VERTICAL } },
  'tiger-horizontal': { title: 'Tiger jumps sideways', flags: { tigerJump: HORIZONTAL } },
  codingame: {
    title: 'CodinGame',
    flags: { order: DOG_OVER_WOLF, landRatTakesWaterRat: true, ownTrapWeakens: true },
  },
  'katago-3': {
    title: 'KataGo 3',
    flags: { waterRatTakesLandRat: true, landRatTakesWaterRat: true, ownSwimmerBlocksJump: false },
  },
  'cothu-vn': { title: 'Cờ thú', flags: { order: DOG_OVER_WOLF, trappedCanCapture: false } },
  'house-mix': {
    title: undefined,
    flags: {
      waterRatTakesElephant: true,
      dogSwims: true,
      equalRanksBothDie: true,
      elephantTakesTrappedRat: false,
      lionJump: VERTICAL,
      leopardJump: HORIZONTAL,
    },
  },
} as const satisfies Record<string, { title: string | undefined; flags: Partial<Flags> }>;

export type PresetName = keyof typeof PRESETS;
