/**
 * The oldest supported browsers, as esbuild and Vite targets. They are the first with all that the web app and
 * the boards use: `light-dark()` in Chrome, `:has()` in Firefox, and `safe` alignment in Safari. The `lib` of
 * tsconfig.browser.json and docs/web.md must agree.
 */
export const BROWSER_TARGETS = ['chrome123', 'edge123', 'firefox121', 'safari17.6', 'ios17.6'];
