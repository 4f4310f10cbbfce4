import { createHash } from 'node:crypto';

/** The buffer is large, but pages that are never written use no memory. */
const CELL_COUNT = 2 ** 25;
const LENGTH_CELL = 0;
const FIRST_DATA_CELL = 1;

/**
 * The inputs of the running match, in shared memory so that they survive a crash of the match thread. Cell 0 holds
 * the committed length. After it, a value's first occurrence is its negated JSON length followed by the JSON's
 * UTF-16 code units. A repeated primitive is one cell: its index in order of definition.
 */
export class Journal {
  readonly memory: SharedArrayBuffer;
  readonly #cells: Int32Array;
  readonly #valueIds = new Map<unknown, number>();
  #valueCount = 0;
  #end = FIRST_DATA_CELL;

  constructor(memory = new SharedArrayBuffer(CELL_COUNT * Int32Array.BYTES_PER_ELEMENT)) {
    this.memory = memory;
    this.#cells = new Int32Array(memory);
  }

  clear(): void {
    this.#valueIds.clear();
    this.#valueCount = 0;
    this.#end = FIRST_DATA_CELL;
    this.commit();
  }

  append(value: unknown): void {
    const valueId = this.#valueIds.get(value);
    if (valueId === undefined) this.#appendDefinition(value);
    else this.#cells[this.#end++] = valueId;
  }

  /** Makes the appended values readable. After an overflow the journal retains the entries that fitted. */
  commit(): void {
    if (this.#end <= CELL_COUNT) this.#cells[LENGTH_CELL] = this.#end;
  }

  read(): unknown[] {
    const cells = this.#cells;
    const valuesById: unknown[] = [];
    const values: unknown[] = [];
    for (let index = FIRST_DATA_CELL; index < cells[LENGTH_CELL];) {
      const cell = cells[index++];
      if (cell < 0) {
        const text = Array.from(cells.subarray(index, index - cell), (code) => String.fromCharCode(code));
        valuesById.push(JSON.parse(text.join('')));
        index -= cell;
      }
      values.push(valuesById[cell < 0 ? valuesById.length - 1 : cell]);
    }
    return values;
  }

  getFingerprint(): string {
    return createHash('sha1')
      .update(this.#cells.subarray(FIRST_DATA_CELL, this.#cells[LENGTH_CELL]))
      .digest('base64');
  }

  #appendDefinition(value: unknown): void {
    const text = JSON.stringify(value);
    if (typeof value !== 'object' || value === null) this.#valueIds.set(value, this.#valueCount);
    this.#valueCount++;
    this.#cells[this.#end++] = -text.length;
    for (let index = 0; index < text.length; index++) this.#cells[this.#end++] = text.charCodeAt(index);
  }
}
