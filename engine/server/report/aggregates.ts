/** The SQL of each kind of measure. */
import { sql } from 'kysely';
import { dayOf } from '../../schema/calendar.ts';
import { MAX_SCALE } from '../../schema/decimal-text.ts';
import { isNumber } from '../../schema/field-types/index.ts';
import { getOrThrow } from '../../schema/fields.ts';
import type { Aggregate, Condition, Field, Measure, AggregateMeasure } from '../../schema/model.ts';
import { isAdditive, isAggregateMeasure, isCount } from '../../schema/report.ts';
import type { Fragment } from '../database/database.ts';
import { daySql, typedParameter } from '../query/sql/comparison.ts';
import { formulaSql } from '../query/sql/formula.ts';
import { quotientSql } from '../query/sql/formula-operations.ts';
import type { Context } from '../runtime.ts';
import type { FromClause } from '../query/sql/from-clause.ts';
import { measuredWhere } from './report-query.ts';

interface AggregateSql {
  /** Aggregates the rows of one side. */
  over(value: Fragment, input: Field): Fragment;
  /** Combines the results of several sides or groups. */
  combine(parts: Fragment): Fragment;
}

const added = (parts: Fragment): Fragment => sql`coalesce(sum(${parts}), 0)`;
const least = (parts: Fragment): Fragment => sql`min(${parts})`;
const greatest = (parts: Fragment): Fragment => sql`max(${parts})`;

export const AGGREGATES: Record<Aggregate, AggregateSql> = {
  count: { over: (value) => sql`count(${value})`, combine: added },
  distinct: { over: (value) => sql`count(distinct ${value})`, combine: added },
  sum: { over: (value) => sql`sum(${value})`, combine: added },
  min: { over: least, combine: least },
  max: { over: greatest, combine: greatest },
  daysSince: { over: (value, input) => least(daySql(value, input)), combine: greatest },
};

/** Aggregates the source's rows. With a `weight`, each row counts as that many. */
export function aggregateSql(
  measure: AggregateMeasure,
  source: FromClause,
  weight?: Field,
  where: Condition = measuredWhere(measure, source.context.caller),
): Fragment {
  const { kind, input, divisor, field } = measure;
  const aggregate =
    weight && kind === 'count'
      ? sql`sum(${source.value([weight])})`
      : AGGREGATES[kind].over(input ? source.value([input]) : sql`*`, input ?? field);
  const filtered = sql`${aggregate} filter (where ${source.condition(where)})`;
  if (kind === 'daysSince') return sql`(${dayOf(source.context.now)}::date - ${filtered})`;
  if (!isNumber(field)) return filtered;
  const value = sql`(${filtered})::numeric`;
  // The quotient of a long number has no more decimals than its operands.
  return divisor === 1 ? value : sql`round(${value}, ${sql.lit(MAX_SCALE)}) / ${sql.lit(divisor)}`;
}

/** An aggregate's value over no rows. */
export function emptyAggregateSql(measure: AggregateMeasure): Fragment {
  return isCount(measure) || isAdditive(measure) ? sql`0::numeric` : typedParameter(null, measure.field);
}

/** Gives the SQL of an aggregate's value in the current row, and in the summary. */
export interface MeasureInputs {
  inRow: (measure: AggregateMeasure) => Fragment;
  inSummary: (measure: AggregateMeasure) => Fragment;
  context: Context;
}

/** A ratio or an average over no rows is null, not zero. */
export function measureSql(measure: Measure, inputs: MeasureInputs): Fragment {
  const { inRow: here, inSummary: inAll, context } = inputs;
  if (isAggregateMeasure(measure)) return here(measure);
  if (measure.kind === 'formula')
    return formulaSql(measure.formula, measure.field, {
      context,
      value: ([field]) => measureSql(getOrThrow(measure.named, field?.name ?? ''), inputs),
    });
  const { kind, field, of } = measure;
  const [part, whole] = [here(of[0]), kind === 'share' ? inAll(of[1]) : here(of[1])];
  const dividend = {
    average: part,
    ratio: sql`100.0 * ${part}`,
    share: sql`100.0 * ${part}`,
    change: sql`100.0 * sign(${whole}) * (${part} - ${whole})`,
  }[kind];
  return sql`round(${quotientSql(dividend, whole)}, ${sql.lit(field.scale ?? 2)})`;
}
