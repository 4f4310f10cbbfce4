import type { GridplayError, Seat, Step } from '../../core/index.ts';
import type { Delivery } from '../group-committer.ts';
import type { RequestContext } from '../request-context.ts';
import {
  buildCheckpointFrame,
  buildInfoFrame,
  buildSightFrame,
  buildViewFrame,
  encodeStepFrame,
  maySeeRematch,
} from './frame-builder.ts';
import type { Subscriber } from './subscribers.ts';
import type { TableState } from './table-state.ts';

interface Broadcast {
  readonly subscribers: readonly Subscriber[];
  readonly text: string;
}

/** The output of one change to a table. Each frame is encoded now, once, and sent when the change is committed. */
export class Outbox implements Delivery {
  readonly #state: TableState;
  readonly #items: (Broadcast | (() => void))[] = [];
  #failureCallbacks: ((error: GridplayError) => void)[] | undefined;

  constructor(state: TableState) {
    this.#state = state;
  }

  get isEmpty(): boolean {
    return this.#items.length === 0 && !this.#failureCallbacks;
  }

  broadcastStep(step: Step): void {
    const { stepSubscribers, viewSubscribers } = this.#state.subscribers.lists;
    if (stepSubscribers.length > 0) {
      this.#items.push({ subscribers: stepSubscribers, text: encodeStepFrame(this.#state, step) });
    }
    if (viewSubscribers.length > 0) this.#broadcastBySeat(viewSubscribers, buildSightFrame);
  }

  broadcastInfo(except?: Subscriber): void {
    const subscribers = exclude(this.#state.subscribers.lists.all, except);
    for (const [showsRematch, group] of Map.groupBy(subscribers, (it) => maySeeRematch(this.#state, it))) {
      this.#broadcast(group, buildInfoFrame(this.#state, showsRematch));
    }
  }

  /** Sends the whole table, for a position that no step leads to. */
  broadcastPosition(except?: Subscriber): void {
    const { lists } = this.#state.subscribers;
    const stepSubscribers = exclude(lists.stepSubscribers, except);
    if (stepSubscribers.length > 0) this.#broadcast(stepSubscribers, buildCheckpointFrame(this.#state));
    this.#broadcastBySeat(exclude(lists.viewSubscribers, except), buildViewFrame);
  }

  reply(context: RequestContext, result?: unknown): void {
    const text = context.encodeReply(result);
    this.#items.push(() => context.peer.send(text));
    this.refuseOnFailure(context);
  }

  refuseOnFailure(context: RequestContext): void {
    this.onFailure((error) => context.refuse(error));
  }

  /** `callback` runs if the change throws or its commit fails. */
  onFailure(callback: (error: GridplayError) => void): void {
    if (this.#failureCallbacks) this.#failureCallbacks.push(callback);
    else this.#failureCallbacks = [callback];
  }

  onCommit(callback: () => void): void {
    this.#items.push(callback);
  }

  send(): void {
    for (const item of this.#items) {
      if (typeof item === 'function') item();
      else for (const { peer, isSpectator } of item.subscribers) peer.send(item.text, isSpectator);
    }
  }

  fail(error: GridplayError): void {
    for (const callback of this.#failureCallbacks ?? []) callback(error);
  }

  /** Builds one frame for each seat, and one for all spectators. */
  #broadcastBySeat(
    subscribers: readonly Subscriber[],
    buildFrame: (state: TableState, seat: Seat | undefined) => unknown,
  ): void {
    const { seating } = this.#state.log;
    for (const [seat, group] of Map.groupBy(subscribers, ({ player }) => seating.findSeat(player))) {
      this.#broadcast(group, buildFrame(this.#state, seat));
    }
  }

  #broadcast(subscribers: readonly Subscriber[], frame: unknown): void {
    this.#items.push({ subscribers, text: JSON.stringify(frame) });
  }
}

function exclude(subscribers: readonly Subscriber[], except: Subscriber | undefined): readonly Subscriber[] {
  return except ? subscribers.filter((subscriber) => subscriber !== except) : subscribers;
}
