// Runs in the browser. It loads a board directly from the tsc build, and records the board's callbacks.
const FACTORIES = {
  snake: ['/dist/boards/snake/index.js', 'createSnakeBoard'],
  ladders: ['/dist/boards/ladders/index.js', 'createLaddersBoard'],
  editor: ['/dist/boards/ladders/index.js', 'createLaddersEditor'],
  jungle: ['/dist/boards/jungle/index.js', 'createJungleBoard'],
  custom: ['/examples/tic-tac-toe.custom-board.ts', 'default'],
};

document.addEventListener('securitypolicyviolation', (event) => {
  throw new Error(`Content security policy violation: ${event.violatedDirective}`);
});

window.openBoard = async (kind) => {
  const [path, name] = FACTORIES[kind];
  const module = await import(path);
  const element = document.querySelector('#container');
  window.board?.destroy();
  element.removeAttribute('style');
  element.parentElement.focus();
  window.callbackLog = { actions: [], sounds: [], changes: [] };
  window.board = module[name](element, {
    onAction: (action, seat) => callbackLog.actions.push([action, seat]),
    onSound: (sound) => callbackLog.sounds.push(sound),
    onChange: (jumps, details) => callbackLog.changes.push({ jumps, ...details }),
  });
};

window.queryBoard = (selector) => document.querySelector('[data-board]').shadowRoot.querySelector(selector);
