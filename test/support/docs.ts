import { readFileSync } from 'node:fs';

/** The fenced code blocks of a page under docs, in order. */
export function getCodeBlocks(page) {
  const text = readFileSync(new URL(`../../docs/${page}`, import.meta.url), 'utf8');
  const blocks = text.matchAll(/^```(\w+)(?: title="(.+)")?\n([\s\S]*?)^```/gm);
  return [...blocks].map(([, language, title, code]) => ({ language, title, code }));
}
