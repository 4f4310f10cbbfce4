/** The defaults of `serveBattlesnake`. They are apart from it so that the CLI's help does not load the server. */
export const SERVER_DEFAULTS = {
  bot: 'search',
  host: '127.0.0.1',
  port: 8000,
  marginMs: 150,
  color: '#2e9e5b',
  head: 'default',
  tail: 'default',
} as const;
