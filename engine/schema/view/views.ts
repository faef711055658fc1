/** What the server sends the browser: schemas resolved for one caller, in that caller's language. */
import type { Arrangement } from '../arrangement.ts';
import type { ValueKind } from '../field-types/field-type.ts';
import type { InputCondition } from '../input-condition.ts';
import type { Json, JsonObject, Row, Scalar, Values } from '../json.ts';
import type {
  Catalog,
  EventKind,
  FilterOp,
  Input,
  LineTable,
  Measure,
  Page,
  Report,
  TabRows,
  WriteAction,
} from '../model.ts';

export interface ColumnView extends ValueKind {
  name: string;
  /** Includes the unit, as in the header on screen and in exports. */
  title: string;
  width: number;
  display: boolean;
  sortable: boolean;
  hideEmpty?: boolean;
  wrap?: boolean;
  /** The title of its column group. */
  group?: string;
  /** The only tab that shows it. */
  tab?: string;
  /** An alternative name by which links refer to the column. */
  key?: string;
  /** The link that opened the page highlights this column. */
  isFocus?: boolean;
  /** In a pivot: the measure that it shows, and for which of the pivot's values. */
  pivot?: { measure: string; key: string; heading: string };
  /** The row action that its switch runs. */
  toggle?: string;
  /** The plugin's cell that draws it. */
  cell?: string;
  /** It is masked, and the caller may ask for one row's value. */
  revealable?: boolean;
}

export interface DropdownView {
  url: string;
  /** The key of an option's label. */
  label: string;
  /** The key of an option's value, if that is not its id. */
  value?: string;
  /** The keys of what is shown after an option's label. */
  notes?: string[];
  /** Options nest under `children`. */
  isTree: boolean;
  /** The parameters that narrow it. */
  params: string[];
}

/** A value that the user gives, in a filter or a form. */
export interface InputView extends ValueKind {
  name: string;
  title: string;
  placeholder?: string;
  dropdown?: DropdownView;
  /** For a ref: the row that the form starts with. The dropdown may not list it. */
  current?: { value: string; label: string };
  /** Shown in place of an input that the caller cannot change. */
  locked?: string;
  multiple?: boolean;
  /** A name that is not among the options may be typed. */
  addsMissing?: boolean;
  multiline?: boolean;
  suggests?: string[];
  /** For a tree: its items by heading. */
  outline?: Record<string, string[]>;
  answers?: string[];
  /** For a file: PDF is taken too. */
  documents?: boolean;
  isSecret?: boolean;
  /** A stored value comes masked. */
  isPersonal?: boolean;
  /** For a file: the upload URL. It returns the key that becomes the input's value. */
  uploadUrl?: string;
  /** For grants: the menu, with what the caller can grant on each page below it. */
  grantable?: MenuNode[];
}

export interface FilterView extends InputView {
  field: string;
  op: FilterOp;
  params: string[];
  /** The parameter with which a link may give both ends of a range. */
  pair?: string;
  place: 'bar' | 'advanced' | 'nowhere';
  default?: Scalar;
  dependsOn: string[];
  disabledBy: string[];
  immediate?: boolean;
  variants: { when: Record<string, Scalar>; title: string }[];
}

export interface TabView {
  name: string;
  title: string;
  columns: ColumnView[];
  rows?: { url: string; layout: TabRows['layout'] | 'timeline' };
  shownWith?: string;
  /** In a timeline: the kinds of event by name. */
  events?: Record<string, Pick<EventKind, 'title' | 'color'> & { columns: ColumnView[] }>;
}

export interface TimelineReply {
  totalCount: number;
  list: { event: string; time: string; row: Row }[];
}

export interface DetailView {
  title: string;
  url: string;
  /** The column that names the row. */
  label: string;
  tabs: TabView[];
}

export type ActionBehaviorView =
  | { kind: 'detail'; detail: DetailView }
  /** A link that opens a document also has the URL from which that is read. */
  | { kind: 'link'; address: string; documentUrl?: string }
  | { kind: 'import'; url: string; templateUrl: string; given: InputView[] }
  | {
      kind: 'create' | 'update' | 'remove';
      method: string;
      url: string;
      formUrl?: string;
      carry?: WriteAction['carry'];
      /** The carried inputs that the user cannot change. */
      locks?: string[];
      /** What a transition is about, since its own title, such as 通过, does not say. */
      subject?: string;
    };

export type ActionView = ActionBehaviorView & {
  name: string;
  title: string;
  bulk: boolean;
  danger: boolean;
  warning?: string;
  trial?: string;
  shows?: string[];
  /** Offered only on rows whose `rowActions` name it. */
  conditional: boolean;
};

export interface PageSummary extends Pick<Page, 'id' | 'title' | 'kind'> {
  url: string;
}

export interface PageView
  extends
    PageSummary,
    Pick<
      Page,
      | 'description'
      | 'hasSource'
      | 'requireFilter'
      | 'pageSize'
      | 'pageSizes'
      | 'export'
      | 'screen'
      | 'refresh'
      | 'rowLabel'
      | 'tabs'
    > {
  columns: ColumnView[];
  filters: FilterView[];
  rowColor?: ValueKind & { name: string };
  /** In a tree: the key of a row's parent. */
  parent?: string;
  personal?: PersonalViews;
  report?: ReportView;
  /** Some of its rows may wait for the caller. */
  hasWaiting?: boolean;
  actions: ActionView[];
  rowActions: ActionView[];
}

export interface ReportView {
  /**
   * Keyed by column. `drill` is an index into `drills`, `entity` is that of the rows behind the measure, and `isBeside`
   * marks a measure of another entity than the source.
   */
  measures: Record<string, { kind: Measure['kind']; drill?: number; entity?: string; isBeside?: boolean }>;
  /** The columns of each drill-down. */
  drills: ColumnView[][];
  /** By entity: the action that opens the detail of a row behind a measure. */
  details: Partial<Record<string, ActionView>>;
  chart?: Report['chart'];
  /** `name` is that of the grouped field, and `kind` says how its headings are displayed. */
  pivot?: { name: string; kind: ValueKind; totalTitle: string; blankTitle: string };
}

/** One of the values that run across a pivot's columns. */
export type PivotValue = { key: string; value: Json };

export interface SavedView {
  name: string;
  /** The list's query string, with its filters, sort and page size. */
  query: string;
  columns: Arrangement;
}

export interface PersonalViews {
  /** The columns without the user's changes. The page's `columns` have them. */
  defaults: Required<Arrangement>;
  saved: SavedView[];
}

export interface ListReply {
  totalCount: number;
  /** A report's rows have a `key` instead of an id. */
  list: Row[];
  /** A report's measures over all its rows. */
  summary?: Values;
  /** A pivot's values, in the order of the `cells` of each row and of the summary. */
  pivot?: PivotValue[];
}

export interface FormInputView extends InputView, Pick<Input, 'when' | 'dependsOn' | 'input'> {
  help?: string;
  disabled: boolean;
  /** The input is marked as required while the form's values meet this. */
  requiredWhen?: InputCondition;
}

/** An entry of a form, or a column of its table. Its name is that of an input, a table or a formula. */
export interface FormItemView {
  name: string;
  title: string;
  /** For a formula: the kind of its result. */
  result?: ValueKind;
}

export interface StepView {
  title: string;
  sections: { title?: string; items: FormItemView[] }[];
}

/** The rows that refs point at, by the name of the ref. */
export type CurrentChoices = Record<string, InputView['current']>;

/** An editable table of lines. The form's `values` have its stored lines under its name. */
export interface TableView extends Pick<LineTable, 'required' | 'scan' | 'canAdd' | 'canRemove'> {
  name: string;
  help?: string;
  disabled: boolean;
  /** Where text from a spreadsheet is posted to be read. */
  pasteUrl: string;
  columns: FormItemView[];
  inputs: (FormInputView & { required: boolean })[];
  /** The values that a new line starts with. */
  blank: Values;
  /** More about each stored line, in the same order. `locked` names the cells that the caller cannot change. */
  lines: { current: CurrentChoices; locked: string[]; mustStay: boolean }[];
}

export interface PastedLine {
  /** Its row in the pasted text, from 1. Empty rows are counted, and left out. */
  number: number;
  /** A ref holds the label or code that was pasted, and a cell that could not be read holds its text. */
  values: Values;
  problems: Record<string, string>;
}

export interface PasteReply {
  hasHeader: boolean;
  lines: PastedLine[];
  /** The headers or letters of the columns that were not read. */
  ignored: string[];
}

export interface FormView {
  /** The browser and the server validate against this same schema. */
  schema: JsonObject;
  /** The URL of that schema compiled to a module. The Content Security Policy forbids compiling it in the browser. */
  validatorUrl: string;
  inputs: FormInputView[];
  tables: TableView[];
  steps: StepView[];
  /** Present if the form shows a formula: where its values are posted to get the results. */
  formulasUrl?: string;
  values: Values;
  version?: number;
  /** Why some inputs are disabled. */
  notes: string[];
}

export interface FieldMessage {
  field?: string;
  Message: string;
}

export interface WriteReply {
  id?: number;
  changed: number;
  warnings?: FieldMessage[];
  secrets?: Secret[];
  /** For a bulk action that reports on each row: the results, in the order of the request. */
  results?: RowResult[];
  /** Why the call stopped before it had reached every row. */
  interrupted?: ErrorReply;
}

/**
 * A row that the request identified by a code has that code as `name`, and has no id if it does not exist. The status
 * is `unknown` if the database connection was lost while the row was being saved.
 */
export type RowResult = { id?: number; name?: string } & (
  { status: 'done' } | ({ status: 'refused' | 'unknown' } & ErrorReply)
);

export interface WaitingCount extends Pick<Page, 'id' | 'title'> {
  count: number;
}

/** A value that is shown once and cannot be read again, such as a new password. */
export interface Secret {
  title: string;
  value: string;
}

export interface RowMessage extends FieldMessage {
  row: number;
  column: string;
}

/** How a file's columns were matched to fields, and the fields that they can be matched to. */
export interface ImportLayout {
  columns: { index: number; header: string; field?: string }[];
  fields: (ColumnView & { field: string; required: boolean; issuable: boolean })[];
}

export interface UnreadSheet {
  name: string;
  rows: number;
  hidden: boolean;
}

export interface ImportReply {
  accepted: number;
  unchanged: number;
  rejected: RowMessage[];
  warnings?: RowMessage[];
  /** Headers of the columns that were not read. */
  ignored?: string[];
  /** Notices about the whole file, such as its hidden rows and its other sheets. */
  notices?: string[];
  /** The numbers of the rows that the file hides. */
  hiddenRows?: number[];
  /** The sheet that was read, where there are others. */
  sheet?: string;
  otherSheets?: UnreadSheet[];
  /** In a dry run: the good rows, as read. */
  rows?: Values[];
  layout?: ImportLayout;
}

export interface Progress {
  done: number;
  total: number;
}

export interface ImportProgress extends Progress {
  step: 'reading' | 'checking' | 'saving';
}

/** The body of a reply that refuses a request. */
export interface ErrorReply {
  code: string;
  Message: string;
  problems?: FieldMessage[];
  /** The warnings that stopped an `unconfirmed` write. */
  warnings?: FieldMessage[];
  layout?: ImportLayout;
  /** The sheets to choose from. */
  sheets?: string[];
}

/** A line of a reply when progress is asked for. The last is the reply or the error. */
export type StreamEvent<Reply, P = Progress> =
  { progress: P } | { reply: Reply } | { error: { status: number; body: ErrorReply } };

export interface MenuNode {
  /** A group's folder, a section's key, or a page's id. */
  name: string;
  title: string;
  children: MenuNode[];
}

export interface WatchState {
  /** Changes whenever other schemas are served. */
  version: string;
  /** Changes when the server is restarted with another build of the web app. */
  webBuild: string;
  /** The errors that keep the latest saved files from being served. */
  errors: string[];
}

/** It also has the public keys that modules add to the region. */
export interface SiteView extends Omit<Catalog['region'], 'codes' | 'settings' | 'domains'> {
  demo: boolean;
  /** Whether any automation notifies. If none does, the browser never asks for an inbox. */
  hasNotices: boolean;
  /** Present while the server watches its schema files. */
  isWatched?: true;
  /** The plugins that the server runs, and whether each has a web/index.js for the browser to load. */
  plugins: { name: string; hasWebEntry?: boolean }[];
  tiles: { group: string; title: string; icon: string }[];
  publicPages: { id: string; title: string; route: string }[];
}
