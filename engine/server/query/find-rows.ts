/** Reads an entity's rows by its name, for plugins. The caller's scope and masks apply, as on a page. */
import { cloneDeepWith, isNil } from 'lodash-es';
import { canSee } from '../../schema/access.ts';
import { allOf, notRetired } from '../../schema/conditions.ts';
import type { EntityName, EntityRow } from '../../schema/entity-rows.ts';
import { storedFields } from '../../schema/fields.ts';
import { linkWhere } from '../../schema/link/where.ts';
import type { Problem } from '../../schema/load/problem.ts';
import { SourceLocation, tryLink } from '../../schema/load/source-location.ts';
import { msg } from '../../schema/messages.ts';
import type { Condition, Entity } from '../../schema/model.ts';
import { RequestError } from '../errors.ts';
import type { Context } from '../runtime.ts';
import { type Query, selectAll, selectSql } from './query.ts';
import { countRows, readRows } from './read.ts';
import { getEntity, getField } from './names.ts';
import type { Fragment } from '../database/database.ts';

type FieldName<Name extends EntityName> = keyof EntityRow<Name> & string;

/** Which rows count. */
export interface CountOptions {
  /** A condition as schemas write it, such as `{ dueOn: { lt: 'today' } }`. Null and undefined match an empty field. */
  where?: Record<string, unknown>;
  /** A further condition in the catalog's linked form, such as the `where` of a page's list. */
  matching?: Condition;
  /** Retired rows are left out by default. `true` selects only them, and `'too'` includes them. */
  retired?: boolean | 'too';
}

/** Which rows to read, which of their fields, and in which order. */
export interface FindOptions<Name extends EntityName = string> extends CountOptions {
  /** The fields to read besides the id, derived ones too. By default, all stored fields. */
  fields?: FieldName<Name>[];
  /** By default, rows are sorted by id. */
  sort?: { field: FieldName<Name>; order?: 'asc' | 'desc' };
  limit?: number;
  offset?: number;
}

/** A condition often holds values from the request, so one that is invalid is a 400. */
function parseWhere({ runtime, catalog }: Context, entity: Entity, where: object): Condition {
  const { linker } = runtime.configuration.published.schemas.pageContext(catalog.region.code);
  const json: unknown = cloneDeepWith(where, (value) => (isNil(value) ? { isNull: true } : undefined));
  const problems: Problem[] = [];
  const condition = tryLink(() => linkWhere(linker, entity, json, new SourceLocation(problems, [])));
  if (condition && problems.length === 0) return condition;
  throw new RequestError('badRequest', msg('{message}', { message: problems[0]?.message ?? '' }));
}

function buildQuery<Name extends EntityName>(
  context: Context,
  name: Name,
  options: FindOptions<Name>,
): Query {
  const { where, matching, retired, fields, sort } = options;
  const entity = getEntity(context.catalog, name);
  const active = notRetired(entity);
  const byRetirement: Condition = retired ? { kind: 'not', of: active } : active;
  const selected = fields?.map((each) => getField(entity, each)) ?? storedFields(entity);
  return {
    entity,
    where: allOf(
      where && parseWhere(context, entity, where),
      matching,
      retired === 'too' ? undefined : byRetirement,
    ),
    select: selectAll(selected.filter((field) => canSee(field, context.caller))),
    sort: sort && { field: getField(entity, sort.field), order: sort.order === 'desc' ? 'desc' : 'asc' },
  };
}

/**
 * The rows in the caller's scope that meet a condition, with the fields that the caller may see.
 *
 * @example
 * const overdue = await findRows(context, 'loan', { where: { dueOn: { lt: 'today' } }, limit: 10 });
 */
export async function findRows<Name extends EntityName>(
  context: Context,
  entity: Name,
  options: FindOptions<Name> = {},
): Promise<EntityRow<Name>[]> {
  return (await readRows(context, buildQuery(context, entity, options), options)) as EntityRow<Name>[];
}

/** The row with this id, retired or not. It is undefined if there is none in the caller's scope. */
export async function findRow<Name extends EntityName>(
  context: Context,
  entity: Name,
  id: unknown,
  { fields }: Pick<FindOptions<Name>, 'fields'> = {},
): Promise<EntityRow<Name> | undefined> {
  const where = { id: isNil(id) ? null : String(id) };
  return (await findRows(context, entity, { where, retired: 'too', fields }))[0];
}

/** How many rows in the caller's scope meet a condition. */
export async function countEntityRows(
  context: Context,
  entity: EntityName,
  options: CountOptions = {},
): Promise<number> {
  return countRows(context, buildQuery(context, entity, { ...options, fields: [] }));
}

/** The SELECT of the same rows, for use as a subquery. Its columns are named as the fields, and are not masked. */
export function selectRowsSql<Name extends EntityName>(
  context: Context,
  entity: Name,
  options: Omit<FindOptions<Name>, 'limit' | 'offset'> = {},
): Fragment {
  return selectSql(buildQuery(context, entity, options), context);
}
