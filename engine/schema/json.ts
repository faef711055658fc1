export type Scalar = string | number | boolean;
export type Json = Scalar | null | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json;
}

/** Values by field name, in the form that the HTTP contract gives them. */
export type Values = Record<string, Json | undefined>;
export type Row = Values & { id: number };

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Zero and false are values; these three are not. */
export function isEmpty(value: unknown): value is null | undefined | '' {
  return value === null || value === undefined || value === '';
}
