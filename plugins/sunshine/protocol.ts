export const SCREEN = '/SunshineDashboard';
export const FEED = '/api/sunshine';

/** The permission to watch is this action on this page. */
export const MONITORS_PAGE = 'Regulatory/Monitors';
export const WATCH = 'watch';

export interface Camera {
  id: number;
  name: string;
  streamUrl: string | null;
}

/** An option of a dictionary, in the reader's language. */
export interface OptionLabel {
  title: string;
  color?: string;
}

export interface Filling {
  id: number;
  beginTime: string;
  cylinderBarcode: string;
  fillingWeight: number | null;
  fillingPressure: number | null;
  verdicts: OptionLabel[];
}

export interface Check {
  id: number;
  time: string;
  cylinderBarcode: string;
  stage: string;
  passed: boolean;
}

/** All that the screen shows of one station. */
export interface Feed {
  time: string;
  station: { id: number; name: string; divisionName: string | null };
  cameras: Camera[];
  /** The screen's URL whose content security policy allows these cameras. Null if there is nothing to play. */
  playableAt: string | null;
  today: { fillings: number; abnormal: number; checks: number; failed: number };
  fillings: Filling[];
  checks: Check[];
}
