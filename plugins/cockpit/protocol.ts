/** Types and constants that the cockpit's server and screen share. */
import { withParams } from 'qiping/plugin';

export const SUMMARY = '/api/samr/Summary';
export const COCKPIT_USER = '/api/cockpit/user';
export const USAGE = 'DataAnalysis/UsageSummary';
export const ENTERPRISES = 'DataAnalysis/Enterprise';

interface Figure {
  /** A figure is the total of a measure in this report. It has no definition of its own. */
  report: typeof USAGE | typeof ENTERPRISES;
  measure: string;
  summaryColKey: string;
  tabName?: string;
  isOfThisYear?: boolean;
}

export const FIGURES = {
  registerdCylinderCount: { report: USAGE, measure: 'registered', summaryColKey: '1-1' },
  normalCylinderCount: { report: USAGE, measure: 'qualified', summaryColKey: '1-2' },
  scrappedCylinderCount: { report: USAGE, measure: 'scrapped', summaryColKey: '1-5' },
  fillingCount: { report: USAGE, measure: 'filled', summaryColKey: '2-1', isOfThisYear: true },
  inspectionCount: { report: USAGE, measure: 'inspected', summaryColKey: '3-1', isOfThisYear: true },
  fillingStationCount: {
    report: ENTERPRISES,
    measure: 'stations',
    summaryColKey: '1',
    tabName: 'fillStation',
  },
  inspectionStationCount: {
    report: ENTERPRISES,
    measure: 'institutions',
    summaryColKey: '2',
    tabName: 'Inspection',
  },
} satisfies Record<string, Figure>;

export type FigureName = keyof typeof FIGURES;

/** The reply of `Summary`. */
export type Figures = Record<FigureName, number>;

/** The reply of `jsc_QueryByDivision` has one of these for each division of the next level. */
export interface DivisionFigures extends Figures {
  divisionCode: string;
  divisionName: string;
}

/** The reply of `random`: the label of the newest row that each figure counts. */
export type Samples = Partial<
  Record<
    | 'registeredBarcode'
    | 'normalBarcode'
    | 'scrappedBarcode'
    | 'fillingBarcode'
    | 'inspectionBarcode'
    | 'fillingStationName'
    | 'inspectionStationName',
    string
  >
>;

/** The reply of `COCKPIT_USER`. */
export interface CockpitUser {
  divisionCode: string;
  /** False for a user who may see the totals but not the rows behind them. */
  seesRows: boolean;
}

/** The parameters of the cockpit's calls. */
export interface Selection {
  CylinderCategory?: number | string;
  DivisionCode?: string;
}

export function yearToDate(today: string): [string, string] {
  return [`${today.slice(0, 4)}-01-01`, today];
}

/** Builds the URL of the report that explains a figure. `today` is a day in the project's time zone. */
export function buildFigureLink(
  name: FigureName,
  { CylinderCategory, DivisionCode }: Selection,
  today: string,
): string {
  const { report, summaryColKey, tabName, isOfThisYear }: Figure = FIGURES[name];
  return withParams(`/${report}`, {
    summaryColKey,
    tabName,
    DivisionCode,
    [report === USAGE ? 'Category' : 'StationType']: CylinderCategory,
    dateRange: isOfThisYear ? yearToDate(today).join(',') : undefined,
  });
}
