/** The SQL of what a scan reads. */
import { sql } from 'kysely';
import { omit, range } from 'lodash-es';
import { type Fragment, materialized } from '../../database/database.ts';
import { columnOf } from '../../database/tables.ts';
import { requiredValuesOf } from '../../row-store.ts';
import type { Context } from '../../runtime.ts';
import type { OutputColumn, Scan, SqlHints, TableExpression } from '../tree/tree.ts';
import { FromClause } from './from-clause.ts';
import { relationOf } from './relation.ts';

/** The first so many columns of the select list, for a GROUP BY. */
export const positions = (count: number): Fragment => sql.raw(range(1, count + 1).join(', '));

function columnSql({ field, isNegated, constant }: OutputColumn, source: FromClause): Fragment {
  const value = constant === undefined ? source.value([field]) : sql.lit(constant);
  return sql`${isNegated ? sql`-${value}` : value} as ${sql.id(columnOf(field))}`;
}

export function tableExpressionSql(table: TableExpression, context: Context, hints: SqlHints): Fragment {
  const nested = (inner: TableExpression): Fragment => tableExpressionSql(inner, context, hints);
  const open = (scan: Scan): [source: FromClause, where: Fragment] => {
    // The ids are those of the outer scan's rows, not of this one's.
    const source = new FromClause({ ...scan, hints: omit(hints, 'ids') }, context);
    return [source, source.condition(scan.where)];
  };
  switch (table.kind) {
    case 'entity':
      return (
        hints.replacedTables?.get(table.entity.name) ??
        relationOf(table.entity, context, table.where && requiredValuesOf(table.where))
      );
    case 'table':
      return sql.table(table.name);
    case 'union':
      return sql`(${sql.join(table.of.map(nested), sql` union all `)})`;
    case 'materialized':
      return materialized(nested(table.of));
    case 'select': {
      const { scan, columns, keyIn } = table;
      const [source, where] = open(scan);
      const cells = columns?.map((column) => columnSql(column, source)) ?? [sql`${sql.id(source.alias)}.*`];
      const hasKey = keyIn
        ? sql`and ${source.value([keyIn.key])} = any (array${nested(keyIn.values)})`
        : sql``;
      return sql`(select ${sql.join(cells)} from ${source.from()} where ${where} ${hasKey})`;
    }
    case 'sums': {
      const { scan, keys, sums } = table;
      const [source, where] = open(scan);
      const cells = [
        ...keys.map((field) => columnSql({ field }, source)),
        ...sums.map((field) => sql`sum(${source.value([field])}) as ${sql.id(columnOf(field))}`),
      ];
      const groupBy = keys.length > 0 ? sql`group by ${positions(keys.length)}` : sql``;
      return sql`(select ${sql.join(cells)} from ${source.from()} where ${where} ${groupBy})`;
    }
  }
}
