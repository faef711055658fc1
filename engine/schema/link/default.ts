/** The `default` of a field or an input: a value, a date that depends on the day, or something about the caller. */
import { isDate } from '../field-types/index.ts';
import { isObject } from '../json.ts';
import type { SourceLocation } from '../load/source-location.ts';
import { type CallerDefault, type Default, type Field, NOW } from '../model.ts';
import type { DefaultSpec } from '../spec.generated.ts';
import type { Linker } from './linker.ts';
import { linkValue } from './literal.ts';
import { linkConditionOperand } from './where.ts';

function linkCallerDefault(
  linker: Linker,
  caller: CallerDefault['caller'],
  { type, target }: Field,
  location: SourceLocation,
): CallerDefault {
  const isText = type === 'text' || type === 'code';
  if (caller === 'account' && target?.name !== 'account')
    location.fail('"account" fills a ref to account. For a text, use "login" or "name".');
  if ((caller === 'login' || caller === 'name') && !isText)
    location.fail(`"${caller}" fills a text or a code. For a ref, use "account" or "organisation".`);
  if (caller !== 'organisation' || isText) return { caller };
  const kinds = linker.documents
    .names('organisation')
    .filter((kind) => linker.documents.find('organisation', kind)?.spec.entity === target?.name);
  if (kinds.length === 0)
    location.fail('"organisation" fills a text, or a ref to the entity of a file under organisations/.');
  return { caller, kinds };
}

export function linkDefault(
  linker: Linker,
  spec: DefaultSpec,
  field: Field,
  location: SourceLocation,
): Default {
  if (typeof spec === 'object' && spec.caller) {
    if (Object.keys(spec).length > 1) location.fail('Give "caller" or an offset from today, not both.');
    return linkCallerDefault(linker, spec.caller, field, location.at('caller'));
  }
  if (!isDate(field)) {
    if (isObject(spec))
      location.fail(`Only a date has an offset from today, and "${field.name}" is not one.`);
    return linkValue(spec, field, location);
  }
  if (spec === NOW) return { date: NOW };
  return spec === 'today' || isObject(spec)
    ? { date: linkConditionOperand({ linker }, spec, field, location) }
    : linkValue(spec, field, location);
}
