import { sql } from 'kysely';
import { omit } from 'lodash-es';
import { allOf, notRetired, expandPath } from '../../../schema/conditions.ts';
import { levelEnds, REGION_FIELD } from '../../../schema/region-code.ts';
import { getOrThrow, isMany, targetOf } from '../../../schema/fields.ts';
import type { Condition, Entity, Field, Path } from '../../../schema/model.ts';
import { type Fragment, materialized } from '../../database/database.ts';
import { columnOf } from '../../database/tables.ts';
import type { Context } from '../../runtime.ts';
import {
  allTrue,
  anyTrue,
  typedParameter,
  bucketSql,
  comparable,
  relationSql,
  type ValueTest,
  valueTestSql,
} from './comparison.ts';
import { elapsedSql, elapsedTestSql } from './elapsed.ts';
import { type Aggregation, type FormulaSource, formulaSql } from './formula.ts';
import { relationOf } from './relation.ts';
import { normalize } from '../tree/normalize.ts';
import { isExistsIn, type Scan, type SqlHints, type TableExpression } from '../tree/tree.ts';
import { tableExpressionSql } from './table-expression.ts';

const SUBQUERY_AGGREGATES = {
  count: () => sql`count(*)`,
  latest: (value) => sql`max(${value()})`,
  list: (value) => sql`jsonb_agg(distinct ${value()})`,
} satisfies Record<string, (value: () => Fragment) => Fragment>;

/** Every code that a region, or one below it, can have: one row for each. */
function codesWithinSql(code: Fragment): Fragment {
  const ends = levelEnds();
  // The zeros of the levels below the region's own become nines.
  const last = ends.slice(0, -1).reduce((padded, end) => {
    const length = (ends.at(-1) as number) - end;
    return sql`regexp_replace(${padded}, ${sql.lit(`${'0'.repeat(length)}$`)}, ${sql.lit('9'.repeat(length))})`;
  }, code);
  return sql`generate_series(${code}::integer, ${last}::integer)::text`;
}

const keyOf = (path: Path): string => path.map(({ name }) => name).join('.');

/**
 * A FROM clause that gains joins as values and conditions need them, so call `from` last. A ref is joined, which never
 * repeats a row. A many becomes a subquery.
 */
export class FromClause {
  readonly entity: Entity;
  readonly hints: SqlHints;
  readonly alias: string;
  private readonly table: TableExpression;
  private readonly joins = new Map<string, { alias: string; clause: (rows: Fragment) => Fragment }>();

  /** The scan's condition is not applied here. Pass it to `condition`. */
  constructor(
    { entity, from = { kind: 'entity', entity }, hints = {} }: Omit<Scan, 'where'>,
    readonly context: Context,
    private readonly aliases = { count: 0 },
  ) {
    this.entity = entity;
    this.table = from;
    this.hints = hints;
    this.alias = `t${aliases.count++}`;
  }

  /** `rows` replaces the scan's table. */
  from(rows: Fragment = tableExpressionSql(this.table, this.context, this.hints)): Fragment {
    const joins = [...this.joins.values()].map(({ clause }) => clause(rows));
    return sql.join([sql`${rows} ${sql.raw(this.alias)}`, ...joins], sql` `);
  }

  /** The value at the end of a path. Through a many, it is a JSON array of the values. */
  value(path: Path): Fragment {
    const steps = expandPath(path);
    if (steps.some(isMany)) return this.aggregate(steps, 'list');
    const [refs, field] = [steps.slice(0, -1), steps.at(-1) as Field];
    const { origin } = field;
    if (origin.kind === 'bucket') return bucketSql(this.value([...refs, origin.of]), origin.of, origin.size);
    if (origin.kind === 'count')
      return this.ifRowExists(
        refs,
        sql`coalesce(${this.aggregate(expandPath([...refs, ...origin.path]), 'count')}, 0)`,
      );
    if (origin.kind === 'latest') return this.aggregate(expandPath([...refs, ...origin.path]), 'latest');
    if (origin.kind === 'elapsed') return elapsedSql(this, refs, origin, field);
    if (origin.kind === 'formula')
      return this.ifRowExists(refs, formulaSql(origin.formula, field, this.formulaSource(refs)));
    if (origin.kind === 'match') return sql.id(this.join(steps), 'id');
    if (origin.kind === 'first')
      return sql`coalesce(${sql.join(origin.paths.map((each) => this.value([...refs, ...each])))})`;
    if (origin.kind !== 'cases') return this.column(refs, field);
    const cases = origin.cases.map(
      ({ when, value }) => sql`when ${this.condition(when, refs)} then ${typedParameter(value, field)}`,
    );
    return this.ifRowExists(refs, sql`(case ${sql.join(cases, sql` `)} end)`);
  }

  /** An empty ref leads to no row, so a value that is computed for that row is empty, and not its fallback. */
  private ifRowExists(refs: Path, value: Fragment): Fragment {
    if (refs.every(({ required }) => required)) return value;
    return sql`(case when ${sql.id(this.join(refs), 'id')} is not null then ${value} end)`;
  }

  /** `base` leads to the entity that the condition is about. */
  condition(condition: Condition, base: Path = []): Fragment {
    return this.normalizedCondition(normalize(condition), base);
  }

  private normalizedCondition(condition: Condition, base: Path): Fragment {
    switch (condition.kind) {
      case 'all':
      case 'any':
        if (condition.of.length === 0) return this.constant(condition.kind === 'all');
        return (condition.kind === 'all' ? allTrue : anyTrue)(
          condition.of.map((each) => this.normalizedCondition(each, base)),
        );
      case 'not': {
        const test = this.normalizedCondition(condition.of, base);
        // Only NOT EXISTS is planned as a join, and only IS NOT NULL turns an outer join into an inner one.
        if (condition.of.kind === 'exists' || condition.of.kind === 'isNull') return sql`(not ${test})`;
        // Unlike NOT, this holds for a null value too, so every row meets either a condition or its negation.
        return sql`((${test}) is not true)`;
      }
      case 'parameter':
        return this.constant(getOrThrow(this.context.catalog.parameters, condition.name).value === true);
      case 'relate':
        return relationSql(
          condition.op,
          ...[condition.path, condition.other].map((path) => ({
            value: this.value([...base, ...path]),
            field: path.at(-1) as Field,
          })),
        );
      case 'exists': {
        const [path, table] = [
          [...base, ...condition.path],
          isExistsIn(condition) ? condition.from : undefined,
        ];
        if (table && !path.some(isMany)) return this.refExists(path, condition.where, table);
        return this.throughMany(path, (source, rest) => source.condition(condition.where, rest), table);
      }
      default:
        return this.throughMany([...base, ...condition.path], (source, rest) => {
          const field = rest.at(-1) as Field;
          if (field.origin.kind === 'match' && (condition.kind === 'in' || condition.kind === 'under'))
            return source.matches(rest, condition);
          return (
            elapsedTestSql(source, rest, condition) ??
            valueTestSql(condition, source.value(rest), field, source)
          );
        });
    }
  }

  /** A FROM clause for a subquery, with aliases that differ from this one's. */
  private nested(entity: Entity, from?: TableExpression): FromClause {
    return new FromClause(
      { entity, from, hints: omit(this.hints, 'ids', 'groupsLines') },
      this.context,
      this.aliases,
    );
  }

  private isUncorrelated({ table }: Entity): boolean {
    return this.hints.uncorrelatedTables?.includes(table) ?? false;
  }

  private constant(holds: boolean): Fragment {
    return !holds && this.hints.hidesFalse ? sql`random() < 0` : sql.lit(holds);
  }

  /** Tests the row that a ref leads to in a subquery on `table`, instead of joining it. */
  private refExists(refs: Path, where: Condition, table: TableExpression): Fragment {
    const entity = targetOf(refs.at(-1) as Field);
    const target = this.nested(entity, table);
    const predicate = target.condition(where);
    return sql`exists (select from ${target.from()} where ${target.value([entity.id])} = ${this.value(refs)} and ${predicate})`;
  }

  /**
   * Tests a ref that matches by code. IS TRUE makes the test a look-up in a hash table. As a join under a LIMIT, it
   * would loop over the targets for each row.
   */
  private matches(refs: Path, test: ValueTest): Fragment {
    const ref = refs.at(-1) as Field;
    const target = this.nested(targetOf(ref));
    const { near, far } = this.joinFieldsOf(refs);
    const predicate = valueTestSql(test, target.value([targetOf(ref).id]), ref, target);
    const key = comparable(target.value([far]), far);
    // A region that has no row of its own in the tree is still under those above it.
    const keys = test.kind === 'under' && far.name === REGION_FIELD ? codesWithinSql(key) : key;
    const value = this.column(refs.slice(0, -1), near);
    const isMatched = sql`((${comparable(value, far)} in (select ${keys} from ${target.from()} where ${predicate})) is true)`;
    // The explicit test for null lets the planner filter the joined table before the join.
    return refs.length > 1 ? allTrue([sql`${value} is not null`, isMatched]) : isMatched;
  }

  /** Aggregates the values beyond the path's first many. Without any rows, even a count may be null. */
  private aggregate(steps: Path, kind: keyof typeof SUBQUERY_AGGREGATES): Fragment {
    const key = `${kind} of ${keyOf(steps)}`;
    const known = this.joins.get(key);
    if (known) return sql.id(known.alias, 'value');
    const many = steps.findIndex(isMany);
    const { inner, far, near, where } = this.openMany(steps.slice(0, many + 1));
    const value = SUBQUERY_AGGREGATES[kind](() => inner.value(steps.slice(many + 1)));
    if (!this.isUncorrelated(inner.entity))
      return sql`(select ${value} from ${inner.from()} where ${far} = ${near} and ${where})`;
    return this.joinGroups(
      key,
      near,
      sql`select ${far} as key, ${value} as value from ${inner.from()} where ${where}`,
    );
  }

  /** The names in a formula of the row that `refs` lead to. */
  private formulaSource(refs: Path): FormulaSource {
    return {
      context: this.context,
      value: (path) => this.value([...refs, ...path]),
      aggregateRows: (many, aggregation) => this.aggregateRows([...refs, ...many], aggregation),
    };
  }

  private aggregateRows(many: Path, { ofRow, combine, readsOwner }: Aggregation): Fragment {
    const { inner, far, near, where } = this.openMany(many);
    const row = ofRow(inner);
    // The value gets a name first. An aggregate of the owner's columns alone would belong to the owner's query.
    const rows = sql`select ${far} as key, ${row.value} as value from ${inner.from()} where ${where} and ${row.where}`;
    const value = combine(sql`line.value`);
    if (readsOwner || !(this.hints.groupsLines || this.isUncorrelated(inner.entity)))
      return sql`(select ${value} from (${rows} and ${far} = ${near}) line)`;
    return this.joinGroups(
      `rows of ${inner.alias}`,
      near,
      sql`select key, ${value} as value from (${rows}) line`,
    );
  }

  /** Groups `rows` by their key, and returns the value of the group whose key is `near`. */
  private joinGroups(name: string, near: Fragment, rows: Fragment): Fragment {
    const alias = `t${this.aliases.count++}`;
    const groups = sql`(${rows} group by 1)`;
    const clause = sql`left join ${this.hints.uncorrelatedTables ? materialized(groups) : groups} ${sql.raw(alias)} on ${sql.id(alias, 'key')} = ${near}`;
    this.joins.set(name, { alias, clause: () => clause });
    return sql.id(alias, 'value');
  }

  /** Holds if `test` does for any row beyond the path's manys. `table` replaces the first many's table. */
  private throughMany(
    path: Path,
    test: (source: FromClause, rest: Path) => Fragment,
    table?: TableExpression,
  ): Fragment {
    const steps = expandPath(path);
    const many = steps.findIndex(isMany);
    if (many < 0) return test(this, steps);
    const { inner, far, near, where } = this.openMany(steps.slice(0, many + 1), table);
    const predicate = allTrue([where, inner.throughMany(steps.slice(many + 1), test)]);
    if (!this.isUncorrelated(inner.entity))
      return sql`exists (select from ${inner.from()} where ${far} = ${near} and ${predicate})`;
    const found = sql`select ${far} as key, true as value from ${inner.from()} where ${predicate}`;
    return sql`(${this.joinGroups(`any of ${inner.alias}`, near, found)} is not null)`;
  }

  /** The rows of the path's many are those that meet `where` and whose `far` column equals this side's `near`. */
  private openMany(
    path: Path,
    table?: TableExpression,
  ): { inner: FromClause; far: Fragment; near: Fragment; where: Fragment } {
    const many = path.at(-1) as Field & { origin: { by: string } };
    const target = targetOf(many);
    const back = getOrThrow(target.fields, many.origin.by);
    const inner = this.nested(target, table);
    const ids = this.isUncorrelated(target) && path.length === 1 ? (this.hints.ids ?? []) : [];
    const ofIds: Condition | undefined =
      ids.length > 0 ? { kind: 'in', path: [back], values: ids } : undefined;
    return {
      inner,
      far: inner.column([], back),
      near: this.column(path.slice(0, -1), targetOf(back).id),
      where: inner.condition(allOf(ofIds, notRetired(target))),
    };
  }

  private column(refs: Path, field: Field): Fragment {
    return sql.id(this.join(refs), columnOf(field));
  }

  /** The last ref of a path joins the row whose `far` field equals the `near` field of the ref's owner. */
  private joinFieldsOf(refs: Path): { owner: Entity; near: Field; far: Field } {
    const ref = refs.at(-1) as Field;
    const [owner, target] = [refs.at(-2)?.target ?? this.entity, targetOf(ref)];
    return ref.origin.kind === 'match'
      ? {
          owner,
          near: getOrThrow(owner.fields, ref.origin.on),
          far: getOrThrow(target.fields, ref.origin.by),
        }
      : { owner, near: ref, far: target.id };
  }

  private join(refs: Path): string {
    const ref = refs.at(-1);
    if (!ref) return this.alias;
    const key = keyOf(refs);
    const known = this.joins.get(key);
    if (known) return known.alias;
    const [target, { owner, near, far }] = [targetOf(ref), this.joinFieldsOf(refs)];
    const value = this.value([...refs.slice(0, -1), near]);
    const alias = `t${this.aliases.count++}`;
    // Of an uncorrelated table, only the rows that are referred to are read.
    const targets = (rows: Fragment): Fragment =>
      this.isUncorrelated(target)
        ? materialized(sql`select * from ${sql.table(target.table)} where ${sql.id(columnOf(far))} in (
            select ${sql.id('owner', columnOf(near))} from ${refs.length > 1 ? relationOf(owner, this.context) : rows} owner)`)
        : tableExpressionSql({ kind: 'entity', entity: target }, this.context, this.hints);
    // Older rows may differ in letter case alone. A join must not repeat a row, so it takes the closest spelling.
    const code = sql.id('spelt', columnOf(far));
    const spelling = far.ignoreCase
      ? sql`(select ${code} from ${relationOf(target, this.context)} spelt
          where ${comparable(code, far)} = ${comparable(value, far)} order by ${code} = ${value} desc, spelt.id limit 1)`
      : value;
    this.joins.set(key, {
      alias,
      clause: (rows) =>
        sql`left join ${targets(rows)} ${sql.raw(alias)} on ${sql.id(alias, columnOf(far))} = ${spelling}`,
    });
    return alias;
  }
}
