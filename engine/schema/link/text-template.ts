import { pick, uniq } from 'lodash-es';
import { isSingleValued } from '../fields.ts';
import type { SourceLocation } from '../load/source-location.ts';
import type { Entity, Field } from '../model.ts';
import { placeholdersOf } from '../protocol.ts';
import type { TextTemplate } from '../text-template.ts';
import { linkField } from './field.ts';
import type { Linker } from './linker.ts';

/** The path becomes an SQL alias, which PostgreSQL truncates. */
const MAX_PATH_LENGTH = 63;

/**
 * The field that reads one value of a row, by its name or by a path through refs such as customerId.name. A path gives
 * a field of that name, which is as hidden as the fields on its way.
 */
export function linkValueField(
  linker: Linker,
  entity: Entity,
  dotted: string,
  location: SourceLocation,
): Field {
  const path = linker.path(entity, dotted, location);
  const end = path.at(-1) as Field;
  if (!path.every(isSingleValued)) location.fail(`"${dotted}" has several values. Name a field with one.`);
  if (path.length === 1) return end;
  if (dotted.length > MAX_PATH_LENGTH)
    location.fail(`"${dotted}" is too long. Give it a field of its own with "from", and name that.`);
  const field = linkField(linker, entity, 'path', { title: end.title, from: dotted }, location);
  return { ...field, ...pick(end, 'translated', 'format'), name: dotted };
}

/** Links a text whose placeholders name values of the entity's rows, and registers it for translation. */
export function linkTextTemplate(
  linker: Linker,
  entity: Entity,
  text: string,
  location: SourceLocation,
): TextTemplate {
  return {
    text: linker.text(text, location),
    fields: uniq(placeholdersOf(text)).map((dotted) => linkValueField(linker, entity, dotted, location)),
  };
}
