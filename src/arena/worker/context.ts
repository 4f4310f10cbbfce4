import { loadBot } from '../../bots/index.ts';
import { GridplayError, type Ruleset } from '../../core/index.ts';
import { importModule } from '../../loader/import-module.ts';
import { importBot } from '../bot-module.ts';
import type { ArenaConfig, ResolvedEntrant } from '../config.ts';
import type { Connect, Driver } from '../driver.ts';
import type { Heartbeat } from './heartbeat.ts';
import type { Journal } from './journal.ts';

/** The state shared by all matches of one worker. */
export interface WorkerContext {
  readonly config: ArenaConfig;
  readonly ruleset: Ruleset;
  readonly drivers: DriverCache;
  readonly heartbeat: Heartbeat;
  readonly journal: Journal;
}

/** Loads each entrant's driver on first use, and caches it for the life of the thread. */
export class DriverCache {
  readonly #config: ArenaConfig;
  readonly #ruleset: Ruleset;
  readonly #drivers = new Map<number, Driver>();

  constructor(config: ArenaConfig, ruleset: Ruleset) {
    this.#config = config;
    this.#ruleset = ruleset;
  }

  async load(index: number): Promise<Driver> {
    const driver = this.#drivers.get(index) ?? (await this.#createDriver(this.#config.entrants[index]));
    this.#drivers.set(index, driver);
    return driver;
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.#drivers.values()].map(async (driver) => driver.close?.()));
  }

  async #createDriver({ name, module, argument }: ResolvedEntrant): Promise<Driver> {
    const ruleset = this.#ruleset;
    if (module === undefined) return { create: await loadBot(ruleset.game, name) };
    if (argument === undefined) return { create: await importBot(module, name) };
    const exported = await importModule(module);
    if (typeof exported.connect !== 'function') {
      throw new GridplayError('unknown-bot', `${module} is not a driver: it does not export "connect".`);
    }
    const { budget, hangMs } = this.#config;
    return (exported.connect as Connect)(argument, { ruleset, budget, hangMs });
  }
}
