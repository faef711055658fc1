/** Checks before and after a filling. */
import { map, uniq } from 'lodash-es';
import {
  type Context,
  type Effect,
  formatInstant,
  insertUnchecked,
  msg,
  type SaveRule,
  type Sql,
  type Values,
} from 'qiping/plugin';
import { Facts } from './facts.ts';
import { correctNearbyFillings, type Correction, acquireFillingLock } from './judge.ts';
import { validateEnteredRecords, CHECK } from './records.ts';

const CHECK_ITEMS = ['appearance', 'marking', 'valve', 'tightness'];

export const allItemsPassed = (values: Values): boolean =>
  CHECK_ITEMS.every((item) => values[item] !== false);

async function completeChecks(db: Sql, checks: Values[]): Promise<void> {
  if (checks.length === 0) return;
  const ranges = uniq(map(checks, 'cylinderBarcode')).map((barcode) => ({
    barcode: String(barcode),
    since: 0,
    until: 0,
  }));
  const facts = await Facts.read(
    db,
    ['stations', 'cylinders', 'media'],
    ranges,
    uniq(checks.map(({ stationId }) => Number(stationId))),
  );
  for (const values of checks) {
    const { divisionCode, stationType } = facts.station(Number(values.stationId));
    const cylinder = facts.cylinderAt(String(values.cylinderBarcode), Infinity);
    const passed = values.passed && allItemsPassed(values);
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
  await acquireFillingLock(context.db);
  await completeChecks(context.db, checks);
  await insertUnchecked(context, CHECK.entity, checks);
  return correctNearbyFillings(context, checks);
}

export const checkRule: SaveRule = async (drafts, context) => {
  for (const { values, problems } of drafts) {
    values.time ??= formatInstant(context.now);
    if (values.passed && !allItemsPassed(values))
      problems.push({ field: 'passed', message: msg('有一项不合格即为不合格') });
  }
  // To avoid deadlocks, every writer takes this lock before it updates any roll-up.
  if (context.db.isTransaction) await acquireFillingLock(context.db);
  await completeChecks(context.db, map(await validateEnteredRecords(context, CHECK, drafts), 'values'));
};

export const settleChecks: Effect = async (rows, context) => {
  await correctNearbyFillings(context, rows);
};
