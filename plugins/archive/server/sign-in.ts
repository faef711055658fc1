/** The platform's part of signing in: its kinds of unit in the profile, and a station's licence warning. */
import { compact, pick } from 'lodash-es';
import {
  canListEntity,
  dayOf,
  type EntityRow,
  readListedRow,
  type Route,
  selectRecords,
  type Values,
} from 'qiping/plugin';
import { AUTH } from '../../login/index.ts';
import { signInHooks } from '../../login/server/index.ts';
import { licenceWarning } from '../licence.ts';

/** The specification's number for each kind of caller. Any other, such as the manager, has the regulator's. */
const BELONG_TO_TYPES: Record<string, number> = { station: 1, inspection: 20, insurer: 30, vehicleUser: 40 };
const REGULATOR = 10;

/** Applies if a schema removes the parameter. */
const LICENCE_WARNING_MONTHS = 3;

/** The fields that are read here, of whichever kind of unit has them. */
type UnitFields = Partial<
  Pick<EntityRow<'regulator'>, 'level'> &
    Pick<EntityRow<'station'>, 'stationType' | 'stationCode' | 'licenceExpiry' | 'licenceWarningMonths'>
>;

export const unitSignIn = signInHooks.extend({
  async profile({ role, unit, catalog }, { db }) {
    const { level = null, stationType = null, stationCode = null } = (unit?.values ?? {}) as UnitFields;
    const areaCode = catalog.region.code ?? null;
    const [regulator] = await selectRecords<{ id: number; regulatorName: string }>(db, 'regulator', {
      divisionCode: areaCode,
    });
    return {
      belongToType: BELONG_TO_TYPES[role.kind] ?? REGULATOR,
      level,
      stationType,
      stationCode,
      regulatorCode: areaCode,
      regulatorName: regulator?.regulatorName ?? null,
      regulatorId: regulator?.id ?? null,
      areaCode,
    };
  },

  warnings({ unit, catalog }, { now }) {
    if (unit?.kind !== 'station') return [];
    const { licenceExpiry = null, licenceWarningMonths }: UnitFields = unit.values;
    const months =
      licenceWarningMonths ?? catalog.parameters.get('licenceWarningMonths')?.value ?? LICENCE_WARNING_MONTHS;
    return compact([licenceWarning(licenceExpiry, dayOf(now), Number(months))]);
  },
});

export const userRegulatorRoute: Route = {
  method: 'GET',
  path: `${AUTH}/GetUserRegulator`,
  access: 'signedIn',
  permits: (context) => canListEntity(context, 'account'),
  async handle(context) {
    const id = context.params.requiredId('Id');
    const { divisionCode } = await readListedRow(context, 'account', id, ['divisionCode']);
    const [regulator] = await selectRecords<Values>(context.db, 'regulator', { divisionCode });
    return pick(regulator, 'id', 'regulatorName', 'divisionCode', 'level');
  },
};
