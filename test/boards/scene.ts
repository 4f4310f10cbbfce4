/** Builds the scene of `match` as an app would. By default, seat 0 is the local seat. */
export function buildScene(match, { seats = [0], ...extras } = {}) {
  const { options, step, events, names, active, outcome } = match;
  const activeSeat = active.find((seat) => seats.includes(seat));
  const actions = activeSeat === undefined ? [] : match.actions(activeSeat);
  return { view: match.view(), options, step, events, names, seats, active, actions, outcome, ...extras };
}
