export type Scalar = string | number | boolean;
export type Json = Scalar | null | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json;
}

/** Values by field name, in the format that the HTTP API uses. */
export type Values = Record<string, Json | undefined>;
export type Row = Values & { id: number };

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Zero and false do not count as empty. */
export function isEmpty(value: unknown): value is null | undefined | '' {
  return value === null || value === undefined || value === '';
}
