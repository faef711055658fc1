/** Each region can choose the fields that identify a cylinder when duplicates are detected. */
import { flatMap, intersection, map, maxBy } from 'lodash-es';
import { lineageOf } from '../../../engine/schema/division.ts';
import type { Values } from '../../../engine/schema/json.ts';
import { phrase } from '../../../engine/schema/phrase.ts';
import { eachDraft, type IdentityRule, type SaveRule } from '../../../engine/server/plugin.ts';
import { storedWith } from '../../../engine/server/write/revise.ts';

/** The order matches the dictionary's values, which start at 1. */
const FIELDS = [
  'serialNumber',
  'vendorId',
  'makeDate',
  'typeId',
  'mediumId',
  'vendorBarcode',
  'selfCode',
  'stationId',
];
const NUMBERS = ['serialNumber', 'vendorBarcode', 'selfCode'];

const fieldsOf = ({ keyFields }: Values): string[] =>
  FIELDS.filter((_, index) => String(keyFields).includes(String(index + 1)));

export const repeatRuleRule: SaveRule = eachDraft(({ values, problems }) => {
  if (intersection(fieldsOf(values), NUMBERS).length === 0)
    problems.push({
      field: 'keyFields',
      message: phrase('至少要有一种编号或条码，否则同一批的气瓶都会算作同一只'),
    });
});

/** Uses the rule of the most specific division that contains the cylinder's station. */
export const repeatRule: IdentityRule = async (cylinders, writing) => {
  const stations = await storedWith(writing, 'station', 'id', map(cylinders, 'stationId'));
  const lineages = stations.map(({ id, divisionCode }) => ({ id, codes: lineageOf(String(divisionCode)) }));
  const rules = await storedWith(writing, 'repeatRule', 'divisionCode', flatMap(lineages, 'codes'));
  const byStation = new Map<unknown, string[] | undefined>(
    lineages.map(({ id, codes }) => {
      const over = rules.filter(({ divisionCode }) => codes.includes(String(divisionCode)));
      const narrowest = maxBy(over, 'divisionCode');
      return [id, narrowest && fieldsOf(narrowest)];
    }),
  );
  return ({ stationId }) => byStation.get(stationId);
};
