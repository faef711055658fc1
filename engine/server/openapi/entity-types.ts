/** Prints the row type of each entity, as an augmentation of the interface `Entities` in qiping/plugin. */
import { compact, sortBy } from 'lodash-es';
import { targetOf } from '../../schema/fields.ts';
import type { Translate } from '../../schema/messages.ts';
import type { Catalog, Entity, Field } from '../../schema/model.ts';
import { plainSchema } from './json-schemas.ts';
import { printComment, printType } from './typescript.ts';

/** A tree and a JSON value are recursive, so their types need names. */
const HELPERS = `type Json = string | number | boolean | null | Json[] | { [key: string]: Json };
type TreeNode = { name: string; value?: string; children?: TreeNode[] };
`;

const NAMED_TYPES: Partial<Record<Field['type'], string>> = {
  tree: 'TreeNode',
  json: 'Json',
  grants: 'Json',
  columns: 'Json',
};

function printValueType(field: Field): string {
  const type = NAMED_TYPES[field.type] ?? printType(plainSchema(field), '');
  const value = field.type === 'tree' || field.type === 'tags' ? `Array<${type}>` : type;
  return field.isMultiValued ? `Array<${value}>` : value;
}

/**
 * A stored row has every column. A derived field is optional, because only a read that selects it has it. So are lines,
 * which only a write has.
 */
function printField(field: Field, entity: Entity): string {
  if (field.owned) return `${field.name}?: Array<Partial<Entities['${targetOf(field).name}']>>;`;
  if (field.origin.kind !== 'column') return `${field.name}?: ${printValueType(field)} | null;`;
  const isRequired = field === entity.id || (field.required === true && !field.isRequiredByPatch);
  return `${field.name}: ${printValueType(field)}${isRequired ? '' : ' | null'};`;
}

function printEntity(entity: Entity, t: Translate | undefined): string[] {
  const comment = (title: string): string | undefined => t && printComment({ title: t(title) });
  const members = [...entity.fields.values()]
    .filter(({ type, origin, owned }) => (type !== 'many' || owned) && origin.kind !== 'ordinal')
    .flatMap((field) => [comment(field.title), printField(field, entity)]);
  const version = entity.table && !entity.fields.has('version') && 'version: number;';
  const lines = compact([...members, version]).map((line) => `  ${line}`);
  return compact([comment(entity.title), `${entity.name}: {`, ...lines, '};']);
}

/** With `t`, each entity and field has its title as a comment. The text belongs in a .d.ts file that is a module. */
export function printEntityTypes({ entities }: Catalog, t?: Translate): string {
  const lines = sortBy([...entities.values()], 'name').flatMap((entity) => printEntity(entity, t));
  const members = lines.map((line) => `    ${line}\n`).join('');
  return `${HELPERS}\ndeclare module 'qiping/plugin' {\n  interface Entities {\n${members}  }\n}\n`;
}
