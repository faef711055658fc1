/** Looks up the names that a plugin gives at run time. A misspelt one gets a suggestion. */
import { map } from 'lodash-es';
import { storedFields } from '../../schema/fields.ts';
import { suggest } from '../../schema/load/problem.ts';
import type { Catalog, Entity, Field } from '../../schema/model.ts';

export function getEntity({ entities }: Catalog, name: string): Entity {
  const entity = entities.get(name);
  if (!entity) throw new Error(`Unknown entity "${name}". ${suggest(name, entities.keys())}`);
  return entity;
}

export function getField({ name: entity, fields }: Entity, name: string): Field {
  const field = fields.get(name);
  if (!field) throw new Error(`Unknown field of ${entity} "${name}". ${suggest(name, fields.keys())}`);
  return field;
}

export function getStoredField(entity: Entity, name: string): Field {
  const fields = storedFields(entity);
  const field = fields.find((each) => each.name === name);
  if (field) return field;
  throw new Error(`"${name}" is no stored field of ${entity.name}. ${suggest(name, map(fields, 'name'))}`);
}
