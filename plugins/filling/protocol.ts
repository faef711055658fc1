/** The device API's paths and types, shared by the server, the desk and the simulator. */
import type { VerdictResponse } from './controls.ts';
import type { ArchivedCylinder, Verdict } from './verdicts.ts';

export const DEVICE = '/api/device';
/** The same calls for a clerk at the desk, who has a session instead of a station's token. */
export const DESK = '/api/desk';

export const DESK_SCREEN = 'stationDesk';

export const UPLOAD = { records: 5000, megabytes: 16, minutesAhead: 10 };

export type Reason = Verdict | 'locked';

export interface Permit {
  /** As the archive spells it, or else the code that the scan held. */
  barcode: string;
  allowed: boolean;
  /** Every reason found, including those that only warn. */
  reasons: Reason[];
  /** The verdicts that the white list has lifted. They are not in `reasons`. */
  exempt?: Verdict[];
  /** Net kilograms; null where the archive gives no limit. */
  maxWeight: number | null;
  maxPressure: number | null;
  /** Each reason with its message and its response. */
  findings: { reason: Reason; response: VerdictResponse; Message: string }[];
  /** When the cylinder failed its latest check, at any station; null if it has had none, or has passed since. */
  failedCheckTime: string | null;
  cylinder:
    | (Pick<
        ArchivedCylinder,
        'spec' | 'tare' | 'byPressure' | 'nextInspectionDate' | 'scrapDate' | 'plateNum'
      > & {
        mediumName: string;
      })
    | null;
}

export interface RecordResult {
  status: 'stored' | 'duplicate' | 'refused';
  verdicts: Verdict[];
  Message?: string;
  /** For a guid that was used before: the fields in which this record differs from the stored one, if any. */
  changed?: string[];
}

export interface UploadReply {
  results: RecordResult[];
}

export interface LockState {
  locked: boolean;
  reason: string | null;
}
