import type { Seat } from '../../core/index.ts';
import type { OfferKind } from '../../protocol/requests.ts';
import type { Entry, Occupant, OpenEntry } from './entry.ts';

type Offers = Readonly<Partial<Record<OfferKind, readonly Seat[]>>>;

const NO_OFFERS: Offers = {};

/** The seats and offers of a table, which its log gives without running the game. */
export class Seating {
  readonly settings: OpenEntry;
  seats: (Occupant | null)[];
  startEntry: Extract<Entry, { type: 'start' }> | undefined;
  /** The seats of players who have not been at the table since the match started. */
  neverArrivedSeats: readonly Seat[] | undefined;
  takebackCount = 0;
  isClosed = false;
  offers = NO_OFFERS;
  /** The offers that were declined since the last step, each as `<kind> <proposing seat>`. */
  declinedOffers: readonly string[] | undefined;
  rematchId: string | undefined;

  constructor(entries: readonly Entry[]) {
    this.settings = entries[0] as OpenEntry;
    this.seats = new Array(this.settings.seats).fill(null);
    for (const entry of entries) this.apply(entry);
  }

  findSeat(player: string): Seat | undefined {
    for (let seat = 0; seat < this.seats.length; seat++) if (this.seats[seat]?.player === player) return seat;
    return undefined;
  }

  apply(entry: Entry): void {
    switch (entry.type) {
      case undefined:
      case 'takeback':
        this.offers = NO_OFFERS;
        this.declinedOffers = undefined;
        if (entry.type) this.takebackCount++;
        break;
      case 'sit':
        this.seats[entry.seat] = entry;
        break;
      case 'stand':
        this.seats[entry.seat] = null;
        break;
      case 'start':
        this.seats = this.seats.filter((occupant) => occupant !== null);
        this.startEntry = entry;
        this.neverArrivedSeats = entry.away;
        break;
      case 'arrive':
        this.neverArrivedSeats = this.neverArrivedSeats?.filter((seat) => seat !== entry.seat);
        break;
      case 'offer':
        this.offers = { ...this.offers, [entry.kind]: [...(this.offers[entry.kind] ?? []), entry.seat] };
        break;
      case 'decline':
        this.declinedOffers = [
          ...(this.declinedOffers ?? []),
          `${entry.kind} ${this.offers[entry.kind]?.[0]}`,
        ];
        this.offers = { ...this.offers, [entry.kind]: undefined };
        break;
      case 'rematch':
        this.offers = NO_OFFERS;
        this.rematchId = entry.table;
        break;
      case 'close':
        this.isClosed = true;
        break;
    }
  }
}
