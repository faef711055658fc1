/** When an administrator corrects a legal figure, the affected cylinders are recalculated in the same transaction. */
import { isMatch, pick, some, without } from 'lodash-es';
import {
  acquireAdvisoryLock,
  columnOf,
  decodeValue,
  type Effect,
  type EntityRow,
  type Field,
  type Fragment,
  getOrThrow,
  msg,
  queryRows,
  type SaveRule,
  sql,
  updateUnchecked,
  type Values,
  writeAuditLog,
  type WriteContext,
} from 'qiping/plugin';
import { endOfLife, nextInspection } from '../service-life.ts';
import { listSpecNames, rateBySpec, specKey } from '../specs.ts';
import { loadRuleBook } from './rule-book.ts';

/** No bottled gas is this dense, so a higher value means a misplaced decimal point. */
const MAX_KG_PER_LITRE = 2;

export const specRule: SaveRule<EntityRow<'spec'>> = async (drafts, { db }) => {
  const { kinds, specs } = await loadRuleBook(db);
  for (const { values: spec, before, problems } of drafts) {
    const { typeId, mediumId, volume, fillLimit } = spec;
    for (const name of listSpecNames(spec)) {
      const sameName = specs.get(specKey(name));
      if (sameName && sameName.name !== before?.name)
        problems.push({
          field: name === spec.name ? 'name' : 'otherNames',
          message: msg('与已有的 {name} 只是写法不同', { name: sameName.name }),
        });
    }
    if (!some(kinds, { typeId, mediumId }))
      problems.push({
        field: 'mediumId',
        message: msg('这个品种没有该介质的检验周期，请先在气瓶品种中添加'),
      });
    if (volume && fillLimit && fillLimit > volume * MAX_KG_PER_LITRE)
      problems.push({
        field: 'fillLimit',
        message: msg('{volume} L 的气瓶装不下这么多，请检查小数点', { volume }),
      });
  }
};

/** Recalculates cylinders once for each group with equal `groupFields`, and logs how many rows changed. */
async function recalculateCylinders<Name extends keyof EntityRow<'cylinder'>>(
  context: WriteContext,
  groupFields: readonly Name[],
  where: Fragment,
  recalculate: (group: Pick<EntityRow<'cylinder'>, Name>) => Values,
): Promise<void> {
  const { db, catalog } = context;
  const entity = getOrThrow(catalog.entities, 'cylinder');
  // With this lock, a concurrent save either finishes first and is recalculated here, or waits and sees the new figure.
  await acquireAdvisoryLock(db, entity.table);
  const fieldsOf = (names: readonly string[]): Field[] =>
    names.map((name) => getOrThrow(entity.fields, name));
  const columns = sql.join(fieldsOf(groupFields).map((field) => sql.id(columnOf(field))));
  const groups = await queryRows<Record<string, unknown> & { ids: number[] }>(
    db,
    sql`select ${columns}, json_agg(id) as ids from cylinder where ${where} group by ${columns}`,
  );
  const changed = groups.flatMap((raw) => {
    const group = Object.fromEntries(
      fieldsOf(groupFields).map((field) => [field.name, decodeValue(raw[columnOf(field)], field)]),
    );
    const recalculated = recalculate(group as Pick<EntityRow<'cylinder'>, Name>);
    return isMatch(group, recalculated) ? [] : raw.ids.map((id) => ({ ...recalculated, id }));
  });
  if (!changed[0]) return;
  await updateUnchecked(context, 'cylinder', without(Object.keys(changed[0]), 'id'), changed);
  const changes = [{ name: '条数', value: String(changed.length) }];
  await writeAuditLog(context, [
    {
      action: 'ruleBook',
      pageTitle: entity.title,
      auditAction: '按新规则重算',
      changes,
      entity: entity.name,
      after: { rows: changed.length },
    },
  ]);
}

/**
 * A derived next inspection follows the new rule. One that a user entered is kept, unless the rule requires an earlier
 * one.
 */
export const redateCylinders: Effect<EntityRow<'serviceRule'>> = async (rules, context) => {
  for (const rule of rules) {
    const groupFields = [
      'makeDate',
      'lastInspectionDate',
      'nextInspectionDate',
      'givenNextDate',
      'isAssessed',
      'endOfUse',
      'scrapDate',
    ] as const;
    await recalculateCylinders(
      context,
      groupFields,
      sql`type_id = ${rule.typeId} and medium_id = ${rule.mediumId}`,
      (dates) => ({
        scrapDate: endOfLife(dates, rule),
        nextInspectionDate: nextInspection(dates, dates.givenNextDate, rule),
      }),
    );
  }
};

export const rerateCylinders: Effect = async (_, context) => {
  const { specs } = await loadRuleBook(context.db);
  const groupFields = [
    'typeId',
    'mediumId',
    'spec',
    'volume',
    'nominalWorkingPressure',
    'fillLimit',
  ] as const;
  await recalculateCylinders(context, groupFields, sql`true`, (group) =>
    pick(rateBySpec(group, specs), 'fillLimit', 'nominalWorkingPressure'),
  );
};
