/** The directories that each directory under src may import, besides itself. docs/architecture.md has the same table. */
const layers = {
  core: [],
  bots: ['core'],
  testkit: ['core'],
  games: ['bots', 'core'],
  protocol: ['core'],
  local: ['protocol', 'bots', 'core'],
  client: ['protocol', 'core'],
  react: ['local', 'bots', 'client', 'protocol', 'core'],
  boards: ['games', 'core'],
  loader: ['bots', 'core'],
  arena: ['loader', 'bots', 'core'],
  integrations: ['arena', 'games', 'bots', 'core'],
  service: ['local', 'protocol', 'bots', 'core'],
  adapters: ['service', 'loader', 'protocol', 'bots', 'core'],
  server: ['adapters', 'service', 'loader', 'protocol', 'bots', 'core'],
  web: ['local', 'boards', 'client', 'protocol', 'games', 'bots', 'core'],
};

const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

export default {
  forbidden: [
    ...Object.entries(layers).map(([layer, below]) =>
      forbid(
        `${layer}-imports-down`,
        { path: `^src/${layer}/` },
        { path: '^src/', pathNot: `^src/(${[layer, ...below].join('|')})/` },
      ),
    ),
    forbid(
      'runs-in-a-browser',
      { path: '^src/(core|bots|testkit|games|protocol|local|client|react|boards|web)/' },
      { dependencyTypes: ['core'] },
    ),
    forbid(
      'games-use-the-public-api',
      { path: '^src/games/' },
      { path: '^src/(core|bots)/', pathNot: '/index\\.ts$' },
    ),
    forbid(
      'games-are-independent',
      { path: '^src/games/([^/]+)/' },
      { path: '^src/games/[^/]+/', pathNot: '^src/games/$1/' },
    ),
    forbid('no-cycles', {}, { circular: true }),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default'] },
  },
};
