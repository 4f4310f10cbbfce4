import type { CallFrame, PlayerInfo } from '../../protocol/frames.ts';
import type { PubSub } from '../ports/coordination.ts';

/** An event that every node of the cluster handles. */
export type Notice =
  | { readonly type: 'player-changed'; readonly player: PlayerInfo }
  | { readonly type: 'signed-out'; readonly player: string; readonly only?: string; readonly except?: string }
  | { readonly type: 'matched'; readonly tickets: readonly string[]; readonly table: string }
  | { readonly type: 'call'; readonly player: string; readonly call: CallFrame }
  | { readonly type: 'node-left' };

export interface NoticeMessage {
  readonly type: 'notice';
  /** The sender's pub/sub address. */
  readonly from: string;
  readonly notice: Notice;
}

const MAX_BUFFERED_NOTICES = 10_000;

/** Delivers notices to this node's handlers at once, and to the other nodes as soon as pub/sub is connected. */
export class NoticeBus {
  readonly #pubSub: PubSub;
  readonly #handlers = new Map<Notice['type'], ((notice: never) => void)[]>();
  readonly #buffer: Notice[] = [];

  constructor(pubSub: PubSub) {
    this.#pubSub = pubSub;
  }

  on<Type extends Notice['type']>(
    type: Type,
    handler: (notice: Extract<Notice, { type: Type }>) => void,
  ): void {
    this.#handlers.getOrInsert(type, []).push(handler);
  }

  publish(notice: Notice): void {
    this.#dispatch(notice);
    this.#sendToOtherNodes(notice);
  }

  receive({ from, notice }: NoticeMessage): void {
    if (from !== this.#pubSub.address) this.#dispatch(notice);
  }

  /** Sends the notices that were published while pub/sub was disconnected. */
  flush(): void {
    for (const notice of this.#buffer.splice(0)) this.#sendToOtherNodes(notice);
  }

  #dispatch(notice: Notice): void {
    for (const handler of this.#handlers.get(notice.type) ?? []) handler(notice as never);
  }

  #sendToOtherNodes(notice: Notice): void {
    const pubSub = this.#pubSub;
    if (pubSub.isConnected) {
      pubSub.publish(
        undefined,
        JSON.stringify({ type: 'notice', from: pubSub.address, notice } satisfies NoticeMessage),
      );
    } else if (this.#buffer.length < MAX_BUFFERED_NOTICES) {
      this.#buffer.push(notice);
    }
  }
}
