/** The checks that every row passes, whether it comes from a form or from a spreadsheet. */
import { Ajv, type ValidateFunction } from 'ajv';
import { sql } from 'kysely';
import { groupBy, memoize } from 'lodash-es';
import { named, storedFields } from '../../schema/fields.ts';
import { complaint } from '../../schema/form-schema.ts';
import { isEmpty, type JsonObject, type Values } from '../../schema/json.ts';
import type { Condition, Field } from '../../schema/model.ts';
import { rowsOf } from '../database/database.ts';
import { scoped } from '../query/query.ts';
import { type Draft, isSound, type Remark, type Writing } from './draft.ts';
import { rowSet } from './store.ts';

const ajv = new Ajv({ allErrors: true, allowUnionTypes: true });
const compile = memoize((schema: string): ValidateFunction => ajv.compile(JSON.parse(schema) as JsonObject));

/** Validates values against a form's schema. An empty value must be absent, not null. */
export function validatorOf(schema: JsonObject): (values: Values) => Remark[] {
  const validate = compile(JSON.stringify(schema));
  return (values) =>
    validate(values)
      ? []
      : (validate.errors ?? []).map(({ keyword, params, instancePath }) => ({
          field: instancePath.split('/')[1] ?? (params.missingProperty as string | undefined),
          message: complaint(keyword, params),
        }));
}

/** Lets the entity's rule check and complete the drafts, after which only `pending` required fields may be empty. */
export async function complete(writing: Writing, drafts: Draft[], pending: Field[] = []): Promise<void> {
  const { entity, platform } = writing;
  if (entity.onSave) await named(platform.parts.saveRules, entity.onSave)(drafts.filter(isSound), writing);
  const required = storedFields(entity).filter(
    (field) => field.required && !field.stamp && !pending.includes(field),
  );
  for (const { values, problems } of drafts.filter(isSound)) {
    for (const { name } of required) {
      if (isEmpty(values[name])) problems.push({ field: name, message: complaint('required') });
    }
  }
}

/** The drafts that, once stored, would be outside the caller's scope or outside `where`. */
export async function outside<D extends Draft>(
  writing: Writing,
  where: Condition,
  drafts: D[],
): Promise<D[]> {
  const { source, where: held } = scoped({ entity: writing.entity, where }, writing);
  const fields = [...source.touched];
  // A file's rows mostly agree in the few fields that the condition reads, so each combination is asked once.
  const groups = Object.values(
    groupBy(drafts, ({ values }) => JSON.stringify(fields.map(({ name }) => values[name]))),
  );
  const examples = rowSet(
    fields,
    groups.map(([draft]) => draft?.values ?? {}),
  );
  const failing = await rowsOf<{ position: number }>(
    writing.db,
    sql`
    select "@position" as position from ${source.from(examples)} where ${held} is not true`,
  );
  return failing.flatMap(({ position }) => groups[position - 1] ?? []);
}
