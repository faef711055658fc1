/** The calls of a picker. They go to a dropdown's address, which without these parameters sends all its options. */
import type { Row } from './json.ts';

export const [SEARCH, VALUES, CODES] = ['Search', 'Values', 'Codes'];
export const PICKER_PARAMS = ['PageIndex', 'CountPerPage', SEARCH, VALUES, CODES];
export const PICKER_PAGE_SIZE = 50;

export interface PickerPage {
  list: Row[];
  hasMore: boolean;
}

export interface CodeMatches {
  list: Row[];
  /** For each code, in the order given: no id if it is unknown, and several if it is ambiguous. */
  matches: { code: string; ids: number[] }[];
}
