// From the text of a frame to a validated request.
import * as z from 'zod';
import { isObject } from '../../core/json.ts';
import { parseWithSchema, type Schema } from '../../core/schema.ts';
import { type Request, requestSchema } from '../../protocol/requests.ts';
import { refuse } from '../errors.ts';

const MAX_PROBLEM_LENGTH = 500;

const compiledSchemas = new Map<unknown, Schema<unknown, Request>>();

/** Returns undefined unless `text` is a JSON object. */
export function parseFrame(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

export function validateRequest(frame: Record<string, unknown> | undefined, maxDepth: number): Request {
  if (!frame) refuse('bad-request', 'A request is a JSON object with an "id" and a "type".');
  if (isDeeperThan(frame, maxDepth))
    refuse('too-deep', `A request may nest at most ${maxDepth} levels deep.`);
  const parsed = parseWithSchema<Request>(getSchema(frame.type), frame);
  return parsed.problem === undefined
    ? parsed.value
    : refuse('bad-request', parsed.problem.slice(0, MAX_PROBLEM_LENGTH));
}

/** The schema of each request type is compiled to JavaScript on first use. */
function getSchema(type: unknown): Schema<unknown, Request> {
  let schema = compiledSchemas.get(type);
  if (!schema) {
    const option = requestSchema.options.find(({ shape }) => shape.type.value === type);
    if (!option) return requestSchema;
    schema = z.compile(option);
    compiledSchemas.set(type, schema);
  }
  return schema;
}

function isDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (levels === 0) return true;
  for (const key in value) if (isDeeperThan((value as Record<string, unknown>)[key], levels - 1)) return true;
  return false;
}
