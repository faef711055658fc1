import type { EntityRow } from 'qiping/plugin';

export const SCREEN = '/SunshineDashboard';
export const FEED = '/api/sunshine';

/** The permission to watch is this action on this page. */
export const MONITORS_PAGE = 'Regulatory/Monitors';
export const WATCH = 'watch';

export type Camera = Pick<EntityRow<'monitor'>, 'id' | 'name' | 'streamUrl'>;

/** An option of a dictionary, in the reader's language. */
export interface OptionLabel {
  title: string;
  color?: string;
}

export interface Filling extends Pick<
  EntityRow<'filling'>,
  'id' | 'beginTime' | 'cylinderBarcode' | 'fillingWeight' | 'fillingPressure'
> {
  verdicts: OptionLabel[];
}

export interface Check extends Pick<EntityRow<'fillingCheck'>, 'id' | 'time' | 'cylinderBarcode' | 'passed'> {
  stage: string;
}

/** Everything that the screen shows about one station. */
export interface Feed {
  time: string;
  station: Pick<EntityRow<'station'>, 'id' | 'name' | 'divisionName'>;
  cameras: Camera[];
  /** The screen's URL whose content security policy allows these cameras. Null if there is nothing to play. */
  playableAt: string | null;
  today: { fillings: number; abnormal: number; checks: number; failed: number };
  fillings: Filling[];
  checks: Check[];
}
