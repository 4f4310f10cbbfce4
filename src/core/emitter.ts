import { callSafely } from './observer.ts';

export class Emitter<Events> {
  #listeners: { [Name in keyof Events]?: readonly ((value: Events[Name]) => void)[] } = {};

  /** Adds a listener, and returns the function that removes it. */
  on<Name extends keyof Events>(name: Name, listener: (value: Events[Name]) => void): () => void {
    this.#listeners[name] = [...(this.#listeners[name] ?? []), listener];
    return () => this.off(name, listener);
  }

  off<Name extends keyof Events>(name: Name, listener: (value: Events[Name]) => void): void {
    this.#listeners[name] = this.#listeners[name]?.filter((other) => other !== listener);
  }

  protected hasListeners(name: keyof Events): boolean {
    return Boolean(this.#listeners[name]?.length);
  }

  protected emit<Name extends keyof Events>(name: Name, value: Events[Name]): void {
    for (const listener of this.#listeners[name] ?? []) callSafely(() => listener(value));
  }
}
