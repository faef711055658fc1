/** Everything that the wall shows at one time. It is read as a whole, so that no figure stands under another's heading. */
import { mapValues } from 'lodash-es';
import { type Api, unreachableError, withParams } from 'qiping/web';
import { mapAreaOf } from '../../maps/index.ts';
import { type Atlas, loadAtlas } from '../../maps/web/index.ts';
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

export interface Onlooker {
  areaCode: string;
  /** The district that a level-3 user is held to. */
  district?: string;
  seesRows: boolean;
}

export interface Reading {
  onlooker: Onlooker;
  selection: Selection;
  /** What the figures are of, and so their links. */
  counted: Selection;
  time: Date;
  figures: Figures;
  /** Those that the user may select. */
  divisions: DivisionFigures[];
  /** What is filed under the area itself, and under none of its divisions. */
  own?: DivisionFigures;
  samples: Samples;
  atlas: Atlas;
}

function onlookerOf({ divisionCode: own, seesRows }: CockpitUser): Onlooker {
  const area = mapAreaOf(own);
  return { areaCode: area, district: own === area ? undefined : own, seesRows };
}

/** What does not change from one reading to the next is taken from the `last`. */
export async function read(
  api: Api,
  wanted: Selection,
  signal: AbortSignal,
  last?: Reading,
): Promise<Reading> {
  async function ask<T>(call: string, params: Selection, nothing: T): Promise<T> {
    const response = await api.response(withParams(`${SUMMARY}/${call}`, { ...params }), { signal });
    if (response.status === NO_CONTENT) return nothing;
    return (response.json() as Promise<T>).catch(() => Promise.reject(unreachableError()));
  }
  const onlooker = last?.onlooker ?? onlookerOf(await api.call<CockpitUser>(COCKPIT_USER, { signal }));
  const { areaCode, district, seesRows } = onlooker;
  const selection = { ...wanted, DivisionCode: district ?? wanted.DivisionCode };
  // The system manager's scope is wider than the map.
  const counted = { ...selection, DivisionCode: selection.DivisionCode ?? areaCode };
  const [figures, below, samples, atlas] = await Promise.all([
    ask('Summary', counted, ZEROS),
    district
      ? []
      : ask<DivisionFigures[]>('jsc_QueryByDivision', { ...selection, DivisionCode: areaCode }, []),
    seesRows ? ask<Samples>('random', counted, {}) : {},
    loadAtlas(api, areaCode, signal, last?.atlas),
  ]);
  const divisions = atlas.setting.divisions.flatMap(({ code, name }): DivisionFigures | [] => {
    const named = { divisionCode: code, divisionName: name };
    if (district) return code === district ? { ...figures, ...named } : [];
    return { ...ZEROS, ...below.find(({ divisionCode }) => divisionCode === code), ...named };
  });
  const own = below.find(({ divisionCode }) => divisionCode === areaCode);
  return { onlooker, selection, counted, time: new Date(), figures, divisions, own, samples, atlas };
}
