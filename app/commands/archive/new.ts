import city from '../../demo/city.json';
import { cycleValues } from '../../scaffold/sample-rows.ts';
import type { Scope } from '../../scaffold/scopes.ts';
import { createNewCommandWithDivisions } from '../china/new.ts';

/** Both also show a row to the regulators above it. */
export const SCOPES: Record<string, Scope> = {
  division: {
    keys: { scope: { regulator: 'divisionCode' } },
    fields: {
      divisionCode: { title: '所在地区', type: 'code', required: true, dropdown: 'division' },
      divisionId: { title: '所在地区', type: 'ref', entity: 'division', match: 'divisionCode' },
      divisionName: { title: '所在地区', from: 'divisionId.divisionName' },
    },
    samples: { divisionCode: cycleValues(city.homeDistricts) },
  },
  station: {
    keys: {
      scope: { regulator: 'stationId.divisionCode', station: 'stationId' },
      import: { given: ['stationId'] },
    },
    fields: {
      stationId: {
        title: '充装单位',
        type: 'ref',
        entity: 'station',
        required: true,
        index: true,
        own: { station: 'locked' },
      },
      stationName: { title: '充装单位', from: 'stationId.name' },
    },
    samples: { stationId: cycleValues(['S0001', 'S0002']) },
  },
};

export const newCommand = createNewCommandWithDivisions(SCOPES);
