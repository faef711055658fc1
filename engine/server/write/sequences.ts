/**
 * Numbers new rows by their fields' `sequence`. Each series has a row in a table of counters. Raising it locks that row
 * until the commit, so no two writes get one number, and a write that is rolled back has taken none.
 */
import { sql } from 'kysely';
import { escapeRegExp, partition, range } from 'lodash-es';
import { dayOf } from '../../schema/calendar.ts';
import { storedFields } from '../../schema/fields.ts';
import { isEmpty, type Values } from '../../schema/json.ts';
import type { Entity, Field } from '../../schema/model.ts';
import { formatNumber, MAX_SERIAL_DIGITS, type Series, seriesOn } from '../../schema/sequence.ts';
import { queryRows, type Sql } from '../database/database.ts';
import { columnOf } from '../database/tables.ts';
import { comparable, comparableOperand } from '../query/sql/comparison.ts';
import type { Context } from '../runtime.ts';

/** The counter of one field in one period. */
class Counter {
  /** Matches the numbers of the series, and captures their serial. JavaScript and PostgreSQL read it alike. */
  private readonly pattern: string;

  constructor(
    private readonly db: Sql,
    private readonly table: string,
    private readonly field: Field,
    private readonly series: Series,
  ) {
    const literal = (text: string): string => escapeRegExp(comparableOperand(text, field));
    this.pattern = `^${literal(series.prefix)}([0-9]{1,${MAX_SERIAL_DIGITS}})${literal(series.suffix)}$`;
  }

  /** Returns `count` unused numbers, above those in `given`, which are about to be stored. */
  async take(count: number, given: string[]): Promise<string[]> {
    const serials = given.map((number) => comparableOperand(number, this.field).match(this.pattern)?.[1]);
    const highestGiven = serials.reduce((highest, serial = '0') => Math.max(highest, Number(serial)), 0);
    let last = await this.raise(highestGiven, count);
    // The table is searched only if it may hold numbers that the counter has not seen: those of a counter that has just
    // started, or those that were stored in some other way.
    if (last === highestGiven + count || (await this.isAnyStored(this.numbersUpTo(last, count)))) {
      const highestStored = await this.findHighestStored();
      if (highestStored > last - count) last = await this.raise(highestStored + count, 0);
    }
    return this.numbersUpTo(last, count);
  }

  private numbersUpTo(last: number, count: number): string[] {
    return range(last - count + 1, last + 1).map((serial) => formatNumber(this.series, serial));
  }

  /** Moves the counter up to `floor` if it is lower, then on by `count`, and returns where it stands. */
  private async raise(floor: number, count: number): Promise<number> {
    const { prefix, suffix } = this.series;
    const [{ last }] = (await queryRows(
      this.db,
      sql`
      insert into qiping.sequence_counter as counter (field, series, last)
      values (${`${this.table}.${columnOf(this.field)}`}, ${`${prefix}{}${suffix}`}, ${floor + count})
      on conflict (field, series) do update set last = greatest(counter.last + ${count}, excluded.last)
      returning last`,
    )) as [{ last: number }];
    return last;
  }

  private async isAnyStored(numbers: string[]): Promise<boolean> {
    const { db, table, field } = this;
    const keys = numbers.map((number) => comparableOperand(number, field));
    const found = await queryRows(
      db,
      sql`select from ${sql.table(table)} where ${comparable(sql.id(columnOf(field)), field)} = any (${keys}::text[]) limit 1`,
    );
    return found.length > 0;
  }

  private async findHighestStored(): Promise<number> {
    const { db, table, field, pattern } = this;
    const number = comparable(sql.id(columnOf(field)), field);
    const [{ highest }] = (await queryRows(
      db,
      sql`
      select coalesce(max(substring(${number} from ${pattern}::text)::bigint), 0) as highest
      from ${sql.table(table)} where ${number} ~ ${pattern}`,
    )) as [{ highest: number }];
    return highest;
  }
}

/** Fills the empty `sequence` fields of rows that are about to be inserted, in the rows' order. */
export async function assignNumbers({ db, now }: Context, entity: Entity, rows: Values[]): Promise<void> {
  for (const field of storedFields(entity)) {
    const { name, sequence } = field;
    if (!sequence || rows.length === 0) continue;
    const [unnumbered, numbered] = partition(rows, (row) => isEmpty(row[name]));
    const numbers = await new Counter(db, entity.table, field, seriesOn(dayOf(now), sequence)).take(
      unnumbered.length,
      numbered.map((row) => String(row[name])),
    );
    unnumbered.forEach((row, index) => (row[name] = numbers[index]));
  }
}
