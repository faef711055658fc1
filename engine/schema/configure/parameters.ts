import { attempt, isError } from 'lodash-es';
import { InvalidValueError } from '../field-types/field-type.ts';
import { typeOf } from '../field-types/index.ts';
import type { Scalar } from '../json.ts';
import type { Catalog, Parameter } from '../model.ts';
import { matchesPattern } from '../pattern.ts';
import type { ParameterEdit } from './edits.ts';

/** Parses a typed value of a parameter. Throws an InvalidValueError if it is not valid. */
export function parseParameter(text: string, parameter: Parameter): Scalar {
  const value = typeOf(parameter).fromCell?.(text, parameter) ?? text;
  const { min = -Infinity, max = Infinity } = parameter;
  if (Number(value) < min) throw new InvalidValueError('不能小于 {limit}', { limit: min });
  if (Number(value) > max) throw new InvalidValueError('不能大于 {limit}', { limit: max });
  if (!matchesPattern(String(value), parameter.pattern)) throw new InvalidValueError('格式不正确');
  return value;
}

/** For a boolean, true counts as higher than false. */
export function isLooser(value: Scalar, { stricter, value: bound }: Parameter): boolean {
  return stricter !== undefined && (stricter === 'higher' ? value < bound : value > bound);
}

/** The value of the most specific region wins, unless it is looser than one that was set above it. */
export function configureParameters({ parameters }: Catalog, edits: ParameterEdit[]): Catalog['parameters'] {
  const set = new Map<string, Parameter>();
  for (const { name, value: text } of edits) {
    const parameter = parameters.get(name);
    const value = parameter && attempt(() => parseParameter(text, parameter));
    if (!parameter || value === undefined || isError(value)) continue;
    const above = set.get(name);
    if (!above || !isLooser(value, above)) set.set(name, { ...parameter, value });
  }
  return new Map([...parameters, ...set]);
}
