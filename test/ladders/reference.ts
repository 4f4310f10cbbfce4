import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

export const getDataPath = (name) => fileURLToPath(new URL(`data/${name}`, import.meta.url));
export const readData = (name) => readFileSync(getDataPath(name), 'utf8');
export const readCases = (name) => JSON.parse(readData(name));
