import { useClient, useMatch, useTable } from 'gridplay/react';
import { Component, createElement as h, StrictMode, useState } from 'react';
import { createRoot } from 'react-dom/client';
import { ticTacToe } from '../../examples/tic-tac-toe.ts';
import { drift, race } from '../support/games.ts';

const query = new URLSearchParams(location.search);
const renderText = (id, value) => h('p', { id }, String(value ?? ''));
const renderButton = (label, onClick) => h('button', { type: 'button', onClick }, label);
window.events = [];

function Online() {
  const { client, status, error } = useClient(query.get('server'), { name: 'Ada' });
  const [shown, setShown] = useState(2);
  return h(
    'div',
    null,
    renderText('status', error?.code ?? status),
    renderText('player', client?.player.id),
    shown > 0 && h(Seat, { client }),
    shown > 1 && h(Total, { client }),
    renderButton('Hide one', () => setShown(shown - 1)),
  );
}

function Seat({ client }) {
  const onEvent = (event) => window.events.push(event.total);
  const { table, play, refusal, error } = useTable(client, race, query.get('table'), { onEvent });
  return h(
    'div',
    null,
    renderText('table', error?.code ?? (table && `seat ${table.seat}, total ${table.view.total}`)),
    renderText('refusal', refusal?.message),
    renderButton('One', () => play('one')),
  );
}

function Total({ client }) {
  return renderText('total', useTable(client, 'race', query.get('table'), { watch: true }).table?.view.total);
}

function Local() {
  const { match, play, update, restart, refusal } = useMatch(ticTacToe);
  return h(
    'div',
    null,
    renderText('cells', match.state.cells.map((seat) => seat ?? '.').join('')),
    renderText('refusal', refusal?.code),
    renderButton('Both', () => play(0) && play(1)),
    renderButton('Undo', () => update((now) => now.undo())),
    renderButton('Restart', restart),
  );
}

function Timed() {
  const { match, play, getRemainingMs } = useMatch(race, {
    bots: [null, 'random'],
    clock: { initialMs: 60_000 },
  });
  return h(
    'div',
    null,
    renderText('step', match.outcome?.reason ?? match.step),
    renderText('seconds', Math.ceil(getRemainingMs(0) / 1000)),
    renderButton('One', () => play('one')),
  );
}

const throwingGame = {
  ...drift,
  rules: (...args) => ({
    ...drift.rules(...args),
    tick() {
      throw new Error('a bug in tick');
    },
  }),
};

function RealTime() {
  const game = query.get('realTime') === 'throwing' ? throwingGame : drift;
  const { match } = useMatch(game, { options: { ticks: 5, tickMs: 10 }, manualTicks: false });
  return renderText('step', `${match.step} ${match.outcome?.reason}`);
}

class ErrorBoundary extends Component {
  state = {};
  static getDerivedStateFromError = (error) => ({ error });
  render() {
    return this.state.error ? renderText('error', this.state.error.message) : this.props.children;
  }
}

const PAGES_BY_PARAMETER = { server: Online, timed: Timed, realTime: RealTime };
const Page = PAGES_BY_PARAMETER[query.keys().next().value] ?? Local;
const root = createRoot(document.body.appendChild(document.createElement('div')));
root.render(h(StrictMode, null, h(ErrorBoundary, null, h(Page))));
