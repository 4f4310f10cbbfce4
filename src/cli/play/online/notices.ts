import type { OfferKind, RatingChange, Table } from '../../../client/index.ts';
import { formatClocks, formatCommandLine, formatCount, formatList } from '../../terminal/format.ts';

const OFFER_DESCRIPTIONS: Readonly<Record<OfferKind, string>> = {
  draw: 'a draw',
  takeback: 'to take back a move',
  rematch: 'a rematch',
};

export function getOpenOffers({ info }: Table): OfferKind[] {
  return (Object.keys(OFFER_DESCRIPTIONS) as OfferKind[]).filter((kind) => info.offers[kind]?.length);
}

/** Why the table's match is not running, if it is not. */
export function getPauseMessage(table: Table): string | undefined {
  const { status, players, countdownMs, info } = table;
  if (status === 'waiting')
    return `Waiting for ${formatCount(players.filter((player) => !player).length, 'more player')}.`;
  if (info.paused)
    return info.realTime ? 'Paused until the players are back.' : 'The clocks wait for the server.';
  return countdownMs > 0 ? `Get ready: ${Math.ceil(countdownMs / 1000)}` : undefined;
}

/** The lines that explain how to fill the free seats. */
export function buildInvitation(table: Table, link: string, isHost: boolean): string[] {
  const advice = `Type ${quoteCommand(table, 'bot')} to give a seat to a bot, or ${quoteCommand(table, 'start')} to play with whoever has come.`;
  return [
    `Invite with this link: ${link}`,
    `Or in a terminal: ${formatCommandLine(['play', link])}`,
    describeVisibility(table),
    ...(isHost ? [advice] : []),
  ];
}

function describeVisibility({ info: { listed, leaderboards } }: Table): string {
  const visibility = listed
    ? 'Public: anyone can find this table and its replay.'
    : 'Private: only the link leads to this table and its replay (--listed makes them public).';
  return leaderboards
    ? `${visibility} The result counts for the leaderboards (unless --unrated).`
    : visibility;
}

function describeRatingChange({ before, after, held }: RatingChange): string {
  if (held) return 'Your gain is held until your opponent has played other people.';
  return `Your rating went from ${before} to ${after}.`;
}

/** Offers, absences and changes of rating. */
export function getTableNotices(table: Table): string[] {
  const { names, players, info, seat: ownSeat, status } = table;
  const offers = getOpenOffers(table).map((kind) => {
    const agreed = info.offers[kind] ?? [];
    if (ownSeat !== undefined && agreed.includes(ownSeat))
      return `You have proposed ${OFFER_DESCRIPTIONS[kind]}.`;
    const answers =
      ownSeat === undefined
        ? ''
        : ` Type ${quoteCommand(table, 'accept')} or ${quoteCommand(table, 'decline')}.`;
    return `${names[agreed[0]]} proposes ${OFFER_DESCRIPTIONS[kind]}.${answers}`;
  });
  const absentNames = names.filter((_, seat) => players[seat]?.present === false && seat !== ownSeat);
  const canClaim =
    ownSeat !== undefined &&
    table.active.some((seat) => seat !== ownSeat && table.getClaimableInMs(seat) === 0);
  const rating = ownSeat === undefined ? undefined : info.ratingChanges?.[ownSeat];
  return [
    ...offers,
    ...(absentNames.length > 0 && status === 'playing' ? [`Not connected: ${formatList(absentNames)}.`] : []),
    ...(canClaim ? [`Type ${quoteCommand(table, 'claim')} to claim the win.`] : []),
    ...(info.aborted ? ['Aborted before each player had moved, so it does not count.'] : []),
    ...(info.unreplayable ? ['The rules have changed since this match, so the board is only a sample.'] : []),
    ...(rating ? [describeRatingChange(rating)] : []),
  ];
}

/** Each seat's remaining time: the lesser of its clock and its reconnection timeout. */
export function formatTableClocks(table: Table): string | undefined {
  return formatClocks(table.names, (seat) => {
    const times = [table.timeLeftMs(seat), table.forfeitsInMs(seat)].filter((ms) => ms !== undefined);
    return times.length === 0 ? undefined : Math.min(...times);
  });
}

/** In a real-time match a command needs a slash, which opens the prompt. */
function quoteCommand({ info }: Table, command: string): string {
  return `"${info.realTime ? '/' : ''}${command}"`;
}
