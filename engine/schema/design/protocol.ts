/** The types that the designer's server and its screen exchange. */
import type { Json, JsonObject } from '../json.ts';
import type { FormView, PageView } from '../view/views.ts';
import type { FormName } from './forms.ts';

export const DESIGNER_PAGE = 'Setting/Report';
export const DESIGNER_SCREEN = 'designer';

export const DESIGNER = '/api/designer';
export const PREVIEW_ROWS = `${DESIGNER}/rows`;

export const DRAFT_LIMITS = { characters: 50_000, depth: 12, note: 200 };

/** The page and the region that one design applies to. */
export interface PageLocation {
  divisionCode: string;
  page: string;
}

export interface DraftProblem {
  /** A JSON pointer into the page. */
  pointer: string;
  message: string;
  isWarning?: boolean;
}

export interface Choice {
  value: string;
  label: string;
}

export interface Overview {
  divisionCode: string;
  regions: Choice[];
  groups: (Choice & { pages: Choice[] })[];
  entities: Choice[];
  /** Published edits that no longer pass `check`, in all regions that the caller reaches. */
  passedBy: (PageLocation & { divisionName: string; message: string })[];
}

export interface FieldChoice extends Choice {
  type: string;
  /** The operators that a filter on it may have. */
  operators: string[];
  canGroup: boolean;
}

export interface Version {
  number: number;
  time: string;
  userName: string;
  deed: string;
  note: string | null;
}

export interface Design extends PageLocation {
  divisionName: string;
  /** A hash that changes with the page, in this region or above. Publishing with an outdated one is rejected. */
  basis: string;
  /** The page in force, with its templates merged in. A new page has none. */
  current?: JsonObject;
  /** What the editor starts with. */
  draft: JsonObject;
  /** Why the stored edit is not in force. */
  passedBy?: string;
  /** Newest first. */
  history: Version[];
  fields: FieldChoice[];
  sections: Choice[];
  /** The lists that a report's counts may open. */
  lists: Choice[];
  forms: Record<FormName, Pick<FormView, 'schema' | 'validatorUrl'>>;
}

/** An action that the author may put on the page. */
export interface AvailableAction {
  place: 'actions' | 'rowActions';
  name: string;
  title: string;
  spec: Json;
}

export interface DraftPreview {
  faults: DraftProblem[];
  /** Absent while any fault is an error. */
  view?: PageView;
  offers?: AvailableAction[];
}

/** The page before and after one publication. */
export interface VersionChange {
  before?: JsonObject;
  after?: JsonObject;
}

export interface PublishReply {
  number: number;
  warnings: string[];
}

export interface PatchFile {
  /** Its path within a folder of schemas. */
  place: string;
  text: string;
}
