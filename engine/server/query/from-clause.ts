import { sql } from 'kysely';
import { allOf, notRetired, expandPath } from '../../schema/conditions.ts';
import { REGION_FIELD } from '../../schema/region-code.ts';
import { getOrThrow, targetOf } from '../../schema/fields.ts';
import type { Condition, Entity, Field, Path } from '../../schema/model.ts';
import type { Fragment } from '../database/database.ts';
import { materialized } from '../database/shards.ts';
import { columnOf } from '../database/tables.ts';
import { type Context, isOnCluster, isSharded } from '../runtime.ts';
import type { RequiredValues } from '../row-store.ts';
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
import { negationSql } from './negation.ts';
import { relationOf } from './relation.ts';

const isMany = ({ origin }: Field): boolean => origin.kind === 'many';

const SUBQUERY_AGGREGATES = {
  count: () => sql`count(*)`,
  latest: (value) => sql`max(${value()})`,
  list: (value) => sql`jsonb_agg(distinct ${value()})`,
} satisfies Record<string, (value: () => Fragment) => Fragment>;

/** Every code that a division, or one below it, can have: one row for each. */
function codesWithinSql(code: Fragment): Fragment {
  const last = sql`regexp_replace(regexp_replace(${code}, '0000$', '9999'), '00$', '99')`;
  return sql`generate_series(${code}::integer, ${last}::integer)::text`;
}

const keyOf = (path: Path): string => path.map(({ name }) => name).join('.');

/**
 * A FROM clause that grows as values and conditions ask for joins. Refs are joined, which never repeats a row;
 * a many becomes a subquery. A sharded table cannot be asked once for each row, so it is asked once for all.
 * Call `from` last.
 */
export class FromClause {
  readonly alias: string;
  /** The entity's own fields that the SQL so far reads. */
  readonly touched = new Set<Field>();
  /** Those of them of which it asks more than whether they have a value. */
  readonly valued = new Set<Field>();
  private readonly isSharded: boolean;
  private readonly joins = new Map<string, { alias: string; clause: (rows: Fragment) => Fragment }>();

  constructor(
    private readonly entity: Entity,
    readonly context: Context,
    private readonly asked?: RequiredValues,
    private readonly aliases = { count: 0 },
  ) {
    this.alias = `t${aliases.count++}`;
    this.isSharded = isSharded(entity, context);
  }

  from(rows: Fragment = relationOf(this.entity, this.context, this.asked)): Fragment {
    const joins = [...this.joins.values()].map(({ clause }) => clause(rows));
    return sql.join([sql`${rows} ${sql.raw(this.alias)}`, ...joins], sql` `);
  }

  /** The value at the end of a path; through a many, a JSON list of the values. */
  value(path: Path): Fragment {
    const steps = expandPath(path);
    if (steps.some(isMany)) return this.aggregate(steps, 'list');
    const [refs, field] = [steps.slice(0, -1), steps.at(-1) as Field];
    const { origin } = field;
    if (origin.kind === 'bucket') return bucketSql(this.value([...refs, origin.of]), origin.of, origin.size);
    if (origin.kind === 'count')
      return sql`coalesce(${this.aggregate(expandPath([...refs, ...origin.path]), 'count')}, 0)`;
    if (origin.kind === 'latest') return this.aggregate(expandPath([...refs, ...origin.path]), 'latest');
    if (origin.kind === 'elapsed') return elapsedSql(this, refs, origin, field);
    if (origin.kind === 'match') return sql.id(this.join(steps), 'id');
    if (origin.kind === 'first')
      return sql`coalesce(${sql.join(origin.paths.map((each) => this.value([...refs, ...each])))})`;
    if (origin.kind !== 'cases') return this.column(refs, field);
    const cases = origin.cases.map(
      ({ when, value }) => sql`when ${this.condition(when, refs)} then ${typedParameter(value, field)}`,
    );
    return sql`(case ${sql.join(cases, sql` `)} end)`;
  }

  /** `base` leads to the entity that the condition speaks of. */
  condition(condition: Condition, base: Path = []): Fragment {
    switch (condition.kind) {
      case 'all':
      case 'any':
        if (condition.of.length === 0) return this.constant(condition.kind === 'all');
        return (condition.kind === 'all' ? allTrue : anyTrue)(
          condition.of.map((each) => this.condition(each, base)),
        );
      case 'not':
        return negationSql(this, condition.of, base);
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
      case 'exists':
        return this.throughMany([...base, ...condition.path], (source, rest) =>
          source.condition(condition.where, rest),
        );
      default:
        return this.throughMany([...base, ...condition.path], (source, rest) => {
          const field = rest.at(-1) as Field;
          if (field.origin.kind === 'match' && (condition.kind === 'in' || condition.kind === 'under'))
            return source.matches(rest, condition);
          const ofSpan = elapsedTestSql(source, rest, condition);
          if (ofSpan) return ofSpan;
          const isOwn = rest.length === 1 && field.origin.kind === 'column';
          const value = isOwn && condition.kind === 'isNull' ? source.own(field) : source.value(rest);
          return valueTestSql(condition, value, field, this.context);
        });
    }
  }

  hasJoined(ref: Field): boolean {
    return this.joins.has(keyOf([ref]));
  }

  /** A source for a subquery, whose aliases are not this one's. */
  nested(entity: Entity): FromClause {
    return new FromClause(entity, this.context, undefined, this.aliases);
  }

  /** Before PostgreSQL 17, Citus refuses an outer join under a condition that is plainly false. */
  private constant(holds: boolean): Fragment {
    return holds || !isOnCluster(this.context) ? sql.lit(holds) : sql`random() < 0`;
  }

  /** IS TRUE makes it a look-up in a hash. As a join under a LIMIT, it would be a loop over the targets for each row. */
  private matches(refs: Path, test: ValueTest): Fragment {
    const ref = refs.at(-1) as Field;
    const target = this.nested(targetOf(ref));
    const { near, far } = this.joinFieldsOf(refs);
    const predicate = valueTestSql(test, target.value([targetOf(ref).id]), ref, this.context);
    const key = comparable(target.value([far]), far);
    // A division that has no row of its own in the tree is still under those above it.
    const keys = test.kind === 'under' && far.name === REGION_FIELD ? codesWithinSql(key) : key;
    const value = this.column(refs.slice(0, -1), near);
    const isMatched = sql`((${comparable(value, far)} in (select ${keys} from ${target.from()} where ${predicate})) is true)`;
    // Only when it is told so does the planner test a joined row before it joins it.
    return refs.length > 1 ? allTrue([sql`${value} is not null`, isMatched]) : isMatched;
  }

  /** An aggregate of the values past the path's first many. Where there are none, even a count may be null. */
  private aggregate(steps: Path, kind: keyof typeof SUBQUERY_AGGREGATES): Fragment {
    const key = `${kind} of ${keyOf(steps)}`;
    const known = this.joins.get(key);
    if (known) return sql.id(known.alias, 'value');
    const many = steps.findIndex(isMany);
    const { inner, far, near, where } = this.openMany(steps.slice(0, many + 1));
    const value = SUBQUERY_AGGREGATES[kind](() => inner.value(steps.slice(many + 1)));
    if (!inner.isSharded)
      return sql`(select ${value} from ${inner.from()} where ${far} = ${near} and ${where})`;
    return this.joinGroups(
      key,
      near,
      sql`select ${far} as key, ${value} as value from ${inner.from()} where ${where}`,
    );
  }

  /** Groups a sharded table's `rows` by their key. Gives the value of the group whose key is `near`. */
  private joinGroups(name: string, near: Fragment, rows: Fragment): Fragment {
    const alias = `t${this.aliases.count++}`;
    const clause = sql`left join ${materialized(sql`${rows} group by 1`)} ${sql.raw(alias)} on ${sql.id(alias, 'key')} = ${near}`;
    this.joins.set(name, { alias, clause: () => clause });
    return sql.id(alias, 'value');
  }

  /** Applies `test` past the path's last many: it holds if it does for any of those rows. `rows` stand for the first many's table. */
  throughMany(path: Path, test: (source: FromClause, rest: Path) => Fragment, rows?: Fragment): Fragment {
    const steps = expandPath(path);
    const many = steps.findIndex(isMany);
    if (many < 0) return test(this, steps);
    const { inner, far, near, where } = this.openMany(steps.slice(0, many + 1));
    const predicate = allTrue([where, inner.throughMany(steps.slice(many + 1), test)]);
    if (!inner.isSharded)
      return sql`exists (select from ${inner.from(rows)} where ${far} = ${near} and ${predicate})`;
    const found = sql`select ${far} as key, true as value from ${inner.from()} where ${predicate}`;
    return sql`(${this.joinGroups(`any of ${inner.alias}`, near, found)} is not null)`;
  }

  /** The rows of the path's many: those for which `where` holds, and whose `far` is our `near`. */
  private openMany(path: Path): { inner: FromClause; far: Fragment; near: Fragment; where: Fragment } {
    const many = path.at(-1) as Field & { origin: { by: string } };
    const target = targetOf(many);
    const back = getOrThrow(target.fields, many.origin.by);
    const inner = this.nested(target);
    const ids = inner.isSharded && path.length === 1 ? (this.asked?.('id') ?? []) : [];
    const ofAsked: Condition | undefined =
      ids.length > 0 ? { kind: 'in', path: [back], values: ids } : undefined;
    return {
      inner,
      far: inner.column([], back),
      near: this.column(path.slice(0, -1), targetOf(back).id),
      where: inner.condition(allOf(ofAsked, notRetired(target))),
    };
  }

  private own(field: Field): Fragment {
    this.touched.add(field);
    return sql.id(this.alias, columnOf(field));
  }

  private column(refs: Path, field: Field): Fragment {
    if (refs.length > 0) return sql.id(this.join(refs), columnOf(field));
    this.valued.add(field);
    return this.own(field);
  }

  /** The last ref of a path joins the row whose `far` is its owner's `near`. */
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
    const value = this.column(refs.slice(0, -1), near);
    const alias = `t${this.aliases.count++}`;
    // Of a sharded table, only the rows that are referred to come to the coordinator.
    const targets = (rows: Fragment): Fragment =>
      isSharded(target, this.context)
        ? materialized(sql`select * from ${sql.id(target.table)} where ${sql.id(columnOf(far))} in (
            select ${sql.id('owner', columnOf(near))} from ${refs.length > 1 ? relationOf(owner, this.context) : rows} owner)`)
        : relationOf(target, this.context);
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
