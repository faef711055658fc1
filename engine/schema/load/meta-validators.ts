/** Compiling these is a fifth of a start, so the build replaces this file by its result: see scripts/precompile-validators.js. */
import type { ValidateFunction } from 'ajv';
import { getMetaAjv, type MetaSchemaName } from './meta-schemas.ts';

export function getMetaValidator(name: MetaSchemaName): ValidateFunction {
  return getMetaAjv().getSchema(`${name}.json`) as ValidateFunction;
}
