/** Checks before and after a filling. */
import { map, uniq } from 'lodash-es';
import { formatInstant } from '../../../engine/schema/calendar.ts';
import { named } from '../../../engine/schema/fields.ts';
import type { Values } from '../../../engine/schema/json.ts';
import { phrase } from '../../../engine/schema/phrase.ts';
import type { Sql } from '../../../engine/server/database/database.ts';
import type { Context } from '../../../engine/server/platform.ts';
import type { Effect, SaveRule } from '../../../engine/server/plugin.ts';
import { insertRows } from '../../../engine/server/write/store.ts';
import { Facts } from './facts.ts';
import { correctAround, type Correction, takeFillingTurn } from './judge.ts';
import { admitTyped, CHECK } from './records.ts';

const ITEMS = ['appearance', 'marking', 'valve', 'tightness'];

export const isFaultless = (values: Values): boolean => ITEMS.every((item) => values[item] !== false);

async function completeChecks(db: Sql, checks: Values[]): Promise<void> {
  if (checks.length === 0) return;
  const stretches = uniq(map(checks, 'cylinderBarcode')).map((barcode) => ({
    barcode: String(barcode),
    since: 0,
    until: 0,
  }));
  const facts = await Facts.read(
    db,
    ['stations', 'cylinders', 'media'],
    stretches,
    uniq(checks.map(({ stationId }) => Number(stationId))),
  );
  for (const values of checks) {
    const { divisionCode, stationType } = facts.station(Number(values.stationId));
    const cylinder = facts.cylinderAt(String(values.cylinderBarcode), Infinity);
    const passed = values.passed && isFaultless(values);
    Object.assign(values, {
      divisionCode,
      passed,
      cylinderBarcode: cylinder?.barcode ?? values.cylinderBarcode,
      cylinderId: cylinder?.id,
      ownerDivisionCode: cylinder?.divisionCode,
      category: cylinder?.category ?? stationType,
    });
  }
}

/** Stores checks that are known to be new, and corrects the fillings that were uploaded ahead of them. */
export async function storeChecks(context: Context, checks: Values[]): Promise<Correction[]> {
  await takeFillingTurn(context.db);
  await completeChecks(context.db, checks);
  await insertRows(context.db, named(context.catalog.entities, CHECK.entity), checks);
  return correctAround(context, checks);
}

export const checkRule: SaveRule = async (drafts, writing) => {
  for (const { values, problems } of drafts) {
    values.time ??= formatInstant(writing.now);
    if (values.passed && !isFaultless(values))
      problems.push({ field: 'passed', message: phrase('有一项不合格即为不合格') });
  }
  // To avoid deadlocks, every writer takes this lock before it updates any roll-up.
  if (writing.db.isTransaction) await takeFillingTurn(writing.db);
  await completeChecks(writing.db, map(await admitTyped(writing, CHECK, drafts), 'values'));
};

export const settleChecks: Effect = async (rows, writing) => {
  await correctAround(writing, rows);
};
