export interface Settings {
  /** The measured time of one run. A warm-up comes before it. */
  readonly seconds: number;
  /** Multiplies the number of matches, rooms or spectators. */
  readonly scale: number;
  /** Node options for the process under test. */
  readonly nodeOption: readonly string[];
  /** The commands of the peers that are not on npm. */
  readonly snakePeer?: string;
  readonly junglePeer?: string;
}

export type Metrics = Record<string, number>;

export interface Row {
  readonly title: string;
  readonly metric: string;
  readonly better: 'higher' | 'lower';
  /** By peer, the minimum factor by which Gridplay should be better. */
  readonly targets?: Readonly<Record<string, number>>;
  /** An absolute target for Gridplay's value. */
  readonly limit?: number;
}

export interface Workload<Contender extends string = string> {
  /** Gridplay first. */
  contenders(settings: Settings): readonly Contender[];
  readonly rows: readonly Row[];
  /** A lower run count for a slow workload, to limit the duration of a default run. */
  readonly defaultRuns?: number;
  /** One run, in a process of its own. */
  measure(contender: Contender, settings: Settings): Promise<Metrics>;
}
