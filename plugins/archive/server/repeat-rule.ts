/** Each region can choose the fields that identify a cylinder when duplicates are detected. */
import { flatMap, intersection, map, maxBy } from 'lodash-es';
import {
  eachDraft,
  findStoredRows,
  type IdentityRule,
  lineageOf,
  msg,
  type SaveRule,
  type Values,
  withoutScope,
} from 'qiping/plugin';

/** The order matches the dictionary's values, which start at 1. */
const KEY_FIELDS = [
  'serialNumber',
  'vendorId',
  'makeDate',
  'typeId',
  'mediumId',
  'vendorBarcode',
  'selfCode',
  'stationId',
];
const NUMBER_FIELDS = ['serialNumber', 'vendorBarcode', 'selfCode'];

const parseKeyFields = ({ keyFields }: Values): string[] =>
  KEY_FIELDS.filter((_, index) => String(keyFields).includes(String(index + 1)));

export const validateRepeatRule: SaveRule = eachDraft(({ values, problems }) => {
  if (intersection(parseKeyFields(values), NUMBER_FIELDS).length === 0)
    problems.push({
      field: 'keyFields',
      message: msg('至少要有一种编号或条码，否则同一批的气瓶都会算作同一只'),
    });
});

/** Uses the rule of the most specific division that contains the cylinder's station. */
export const repeatRule: IdentityRule = async (cylinders, context) => {
  const stations = await findStoredRows(
    withoutScope(context, "the station's division selects the rule"),
    'station',
    'id',
    map(cylinders, 'stationId'),
  );
  const lineages = stations.map(({ id, divisionCode }) => ({ id, codes: lineageOf(String(divisionCode)) }));
  const rules = await findStoredRows(
    withoutScope(context, 'the rules of higher divisions apply too'),
    'repeatRule',
    'divisionCode',
    flatMap(lineages, 'codes'),
  );
  const byStation = new Map<unknown, string[] | undefined>(
    lineages.map(({ id, codes }) => {
      const applicable = rules.filter(({ divisionCode }) => codes.includes(String(divisionCode)));
      const narrowest = maxBy(applicable, 'divisionCode');
      return [id, narrowest && parseKeyFields(narrowest)];
    }),
  );
  return ({ stationId }) => byStation.get(stationId);
};
