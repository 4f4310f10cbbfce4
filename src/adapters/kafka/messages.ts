import { isObject } from '../../core/json.ts';
import type { MatchEvent } from '../../service/events/events.ts';

export interface Message {
  /** The match id, so that the events of a match stay in one partition and in order. */
  readonly key: Buffer;
  readonly value: Buffer;
}

/** A broker refuses a batch over `message.max.bytes`, about 1 MiB unless changed. Two of these stay below it. */
const MAX_EVENT_BYTES = 450_000;
/** More than Kafka's framing of one record. */
const OVERHEAD_BYTES = 100;

/** Encodes events as batches of messages, each small enough for one produce request. */
export function buildRequests(events: readonly MatchEvent[]): Message[][] {
  const requests: Message[][] = [];
  let remainingBytes = 0;
  for (const event of events) {
    const message = { key: Buffer.from(event.match), value: encodeEvent(event) };
    const bytes = message.value.length + OVERHEAD_BYTES;
    if (bytes > remainingBytes) {
      requests.push([]);
      remainingBytes = 2 * MAX_EVENT_BYTES;
    }
    requests[requests.length - 1].push(message);
    remainingBytes -= bytes;
  }
  return requests;
}

/** Returns undefined if `value` is not an event of any version. */
export function parseMessage(value: Buffer | null | undefined): MatchEvent | undefined {
  try {
    const event: unknown = JSON.parse(String(value));
    const isEvent =
      isObject(event) &&
      typeof event.match === 'string' &&
      [event.version, event.seq].every(Number.isInteger);
    return isEvent ? (event as unknown as MatchEvent) : undefined;
  } catch {
    return undefined;
  }
}

/** An oversized event would block all later ones, so its game-defined fields are omitted. */
function encodeEvent(event: MatchEvent): Buffer {
  const encoded = Buffer.from(JSON.stringify(event));
  if (encoded.length <= MAX_EVENT_BYTES) return encoded;
  const omitted = { step: undefined, options: undefined, setupDraws: undefined };
  return Buffer.from(JSON.stringify({ ...event, ...omitted, truncated: true }));
}
