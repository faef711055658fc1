/**
 * Everything that the cockpit shows at one time. It is loaded as a whole, so that figures always match their heading.
 */
import { mapValues } from 'lodash-es';
import { type Api, unreachableError, withParams } from 'qiping/web';
import { mapAreaOf } from '../../maps/index.ts';
import { type MapData, loadMapData } from '../../maps/web/index.ts';
import {
  COCKPIT_USER,
  type CockpitUser,
  type DivisionFigures,
  FIGURES,
  type Figures,
  type Samples,
  type Selection,
  SUMMARY,
} from '../protocol.ts';

const NO_CONTENT = 204;
const ZEROS: Figures = mapValues(FIGURES, () => 0);

export interface UserScope {
  areaCode: string;
  /** The district that a level-3 user is restricted to. */
  district?: string;
  seesRows: boolean;
}

export interface Snapshot {
  userScope: UserScope;
  selection: Selection;
  /** The selection that the figures were counted for. Their links use it too. */
  counted: Selection;
  time: Date;
  figures: Figures;
  /** The divisions that the user may select. */
  divisions: DivisionFigures[];
  /** The figures of rows that have the area's own code, not that of one of its divisions. */
  own?: DivisionFigures;
  samples: Samples;
  mapData: MapData;
}

function toUserScope({ divisionCode: own, seesRows }: CockpitUser): UserScope {
  const area = mapAreaOf(own);
  return { areaCode: area, district: own === area ? undefined : own, seesRows };
}

/** The user's scope and the boundaries are reused from the `last` snapshot. */
export async function fetchSnapshot(
  api: Api,
  requested: Selection,
  signal: AbortSignal,
  last?: Snapshot,
): Promise<Snapshot> {
  async function get<T>(call: string, params: Selection, fallback: T): Promise<T> {
    const response = await api.response(withParams(`${SUMMARY}/${call}`, { ...params }), { signal });
    if (response.status === NO_CONTENT) return fallback;
    return (response.json() as Promise<T>).catch(() => Promise.reject(unreachableError()));
  }
  const userScope = last?.userScope ?? toUserScope(await api.call<CockpitUser>(COCKPIT_USER, { signal }));
  const { areaCode, district, seesRows } = userScope;
  const selection = { ...requested, DivisionCode: district ?? requested.DivisionCode };
  // The system manager's scope is wider than the map.
  const counted = { ...selection, DivisionCode: selection.DivisionCode ?? areaCode };
  const [figures, subdivisions, samples, mapData] = await Promise.all([
    get('Summary', counted, ZEROS),
    district
      ? []
      : get<DivisionFigures[]>('jsc_QueryByDivision', { ...selection, DivisionCode: areaCode }, []),
    seesRows ? get<Samples>('random', counted, {}) : {},
    loadMapData(api, areaCode, signal, last?.mapData),
  ]);
  const divisions = mapData.setting.divisions.flatMap(({ code, name }): DivisionFigures | [] => {
    const named = { divisionCode: code, divisionName: name };
    if (district) return code === district ? { ...figures, ...named } : [];
    return { ...ZEROS, ...subdivisions.find(({ divisionCode }) => divisionCode === code), ...named };
  });
  const own = subdivisions.find(({ divisionCode }) => divisionCode === areaCode);
  return { userScope, selection, counted, time: new Date(), figures, divisions, own, samples, mapData };
}
