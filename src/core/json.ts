export type Json = null | boolean | number | string | readonly Json[] | { readonly [key: string]: Json };

/** Returns a mutable deep copy of plain data. Several times faster than `structuredClone`. */
export function deepCopy<T>(value: T): T {
  return copyValue(value, false) as T;
}

export function toFrozenCopy<T>(value: T): T {
  return copyValue(value, true) as T;
}

/** Deep equality of plain data, ignoring key order. */
export function isJsonEqual(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a)) {
    return Array.isArray(b) && a.length === b.length && a.every((item, index) => isJsonEqual(item, b[index]));
  }
  if (!isObject(a) || !isObject(b)) return false;
  return Object.keys({ ...a, ...b }).every((key) => isJsonEqual(a[key], b[key]));
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Formats `value` as JSON of at most 60 characters, for an error message. */
export function quoteValue(value: unknown): string {
  const text = typeof value === 'object' || typeof value === 'string' ? JSON.stringify(value) : String(value);
  return text.length > 60 ? `${text.slice(0, 59)}…` : text;
}

function copyValue(value: unknown, freeze: boolean): unknown {
  if (typeof value !== 'object' || value === null) return value;
  const result = Array.isArray(value) ? copyArray(value, freeze) : copyObject(value, freeze);
  return freeze ? Object.freeze(result) : result;
}

function copyArray(array: readonly unknown[], freeze: boolean): unknown[] {
  const result = [...array];
  for (let index = 0; index < result.length; index++) {
    if (typeof result[index] === 'object') result[index] = copyValue(result[index], freeze);
  }
  return result;
}

function copyObject(object: object, freeze: boolean): object {
  const prototype = Object.getPrototypeOf(object);
  if (prototype !== Object.prototype && prototype !== null && Object.getPrototypeOf(prototype) !== null) {
    throw new TypeError(
      `A ${object.constructor.name} is not plain data. A game that keeps one in its state needs snapshot() and restore().`,
    );
  }
  const result: Record<string, unknown> = { ...object };
  for (const key in result) {
    if (typeof result[key] === 'object') result[key] = copyValue(result[key], freeze);
  }
  return result;
}
