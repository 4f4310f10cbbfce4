import type { StandardSchemaV1 } from '@standard-schema/spec';

/** Any synchronous Standard Schema: zod, valibot and arktype all qualify. */
export type Schema<Input, Output = Input> = StandardSchemaV1<Input, Output>;

export type Parsed<T> = { readonly value: T; readonly problem?: undefined } | { readonly problem: string };

const MAX_REPORTED_ISSUES = 5;

export function parseWithSchema<T>(schema: Schema<unknown, T>, input: unknown): Parsed<T> {
  const result = schema['~standard'].validate(input);
  if (result instanceof Promise)
    throw new TypeError('schema.validate() returned a promise. The schema must be synchronous.');
  if (!result.issues) return result;
  return { problem: result.issues.slice(0, MAX_REPORTED_ISSUES).map(describeIssue).join('; ') };
}

function describeIssue({ path = [], message }: StandardSchemaV1.Issue): string {
  const keys = path.map((segment) => String(typeof segment === 'object' ? segment.key : segment));
  return keys.length > 0 ? `${keys.join('.')}: ${message}` : message;
}
