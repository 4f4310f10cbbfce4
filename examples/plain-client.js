// Plays one match against the server's bot, with a WebSocket and JSON alone. See docs/protocol.md.
//   node examples/plain-client.js ws://127.0.0.1:8080/ws ladders

const [address = 'ws://127.0.0.1:8080/ws', game = 'ladders'] = process.argv.slice(2);
const socket = new WebSocket(address);
let lastId = 0;
let table;

const send = (type, fields) => socket.send(JSON.stringify({ id: ++lastId, type, ...fields }));

socket.onopen = () => {
  send('hello', { protocol: 1, name: 'Plain client', bot: true });
  send('create', { game, bots: [null, 'random'] });
};

socket.onmessage = ({ data }) => {
  const message = JSON.parse(data);
  // In a game where both move at once, the turn may have passed.
  if (message.type === 'error' && !['stale', 'match-over'].includes(message.code))
    throw new Error(message.message);
  const { info, sight, seq } = message.result ?? message;
  table ??= info?.id;
  if (sight?.outcome) {
    console.log(JSON.stringify(sight.outcome));
    socket.close();
  } else if (sight?.actions.length > 0) {
    const action = sight.actions[Math.floor(Math.random() * sight.actions.length)];
    send('play', { table, action, seen: seq });
  }
};
