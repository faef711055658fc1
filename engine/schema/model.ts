/** Schemas after merging and linking: every name has been replaced by the thing that it names. */
import type { Dashboard } from './dashboard-model.ts';
import type { Action, Lifecycle, Write } from './action-model.ts';
import type { Option, ValueKind } from './field-types/field-type.ts';
import type { Scalar } from './json.ts';
import type { Language } from './phrase.ts';
import type { Report } from './report-model.ts';
import type {
  ColumnSpec,
  EventSpec,
  FieldSpec,
  FilterSpec,
  MenuSpec,
  PageSpec,
  ParameterSpec,
  RegionSpec,
  TabSpec,
} from './spec.generated.ts';

export type * from './action-model.ts';
export type * from './report-model.ts';

/** From today or, in minutes, from now. A count that is text names a parameter of the region, which a minus sign negates. */
export type Offset = Partial<Record<'years' | 'months' | 'days' | 'minutes', number | string>>;
export type Operand = Scalar | Offset;
/** In a condition on an instant: the moment of the call. */
export const NOW = 'now';

export type Ordering = 'gt' | 'gte' | 'lt' | 'lte';
export type Relation = Ordering | 'eq';
export type Comparison = Ordering | 'contains' | 'startsWith';
export type FilterOp = NonNullable<FilterSpec['op']>;

/** Refs and manys, then the field that they lead to. */
export type Path = Field[];

export type Condition =
  | { kind: 'all' | 'any'; of: Condition[] }
  | { kind: 'not'; of: Condition }
  | { kind: 'parameter'; name: string }
  | { kind: 'exists'; path: Path; where: Condition }
  | { kind: 'isNull'; path: Path }
  | { kind: 'isCaller'; path: Path }
  | { kind: 'in' | 'under'; path: Path; values: Operand[] }
  | { kind: 'compare'; path: Path; op: Comparison; value: Operand }
  | { kind: 'relate'; path: Path; op: Relation; other: Path };

export const ALWAYS: Condition = { kind: 'all', of: [] };
export const NEVER: Condition = { kind: 'any', of: [] };

export type Origin =
  | { kind: 'column' }
  | { kind: 'ordinal' }
  | { kind: 'from'; path: Path }
  | { kind: 'first'; paths: Path[] }
  | { kind: 'cases'; cases: { when: Condition; value: Scalar }[] }
  | { kind: 'match'; on: string; by: string }
  | { kind: 'many'; by: string }
  | { kind: 'count'; path: Path }
  | { kind: 'latest'; path: Path }
  | Elapsed
  | { kind: 'bucket'; of: Field; size: Bucket }
  | { kind: 'measure' };

export type Bucket = 'hour' | 'day' | 'month' | 'year';

/** The time from one date to another, or without `to` until today. */
export interface Elapsed {
  kind: 'elapsed';
  from: Path;
  to?: Path;
  /** The length of its unit; without one, it counts the days of the calendar. */
  seconds?: number;
}

export interface Field extends Omit<FieldSpec, 'type' | 'entity' | 'from' | 'cases'>, ValueKind {
  name: string;
  origin: Origin;
  /** A region or a folder has made it required, so rows that it did not write may lack it. */
  isRequiredByPatch?: true;
  /** For a ref or a many: the other entity. */
  target?: Entity;
  /** Read through a many, so that a row has a list of values. */
  several?: boolean;
}

export interface Entity {
  name: string;
  title: string;
  /** Empty where a plugin's store gives the rows. */
  table: string;
  store?: string;
  appendOnly?: boolean;
  fields: Map<string, Field>;
  id: Field;
  label: Field;
  otherNames?: Field;
  parent?: Field;
  scope: Map<string, 'all' | Path[]>;
  identity?: { fields: Field[]; where: Condition; rule?: string; otherwise?: string };
  /** One without an audience holds for everybody. */
  locks: { audience?: string[]; when: Condition; fields: Field[]; reason: string }[];
  /** From the public: these fields of the rows that meet `when` or, with none named, those rows. */
  withheld: { when: Condition; fields?: Field[]; outside?: Map<string, Path> }[];
  onSave?: string;
  afterSave?: string[];
  /** Rows that are kept but count for nothing. */
  retired?: Condition;
  /** Rows whose life is over, which a report counts only if it asks for them. */
  closed?: { field: Field; values: Scalar[] };
  lifecycles: Lifecycle[];
  rollups: Rollup[];
  /** Refs that an import is given once for the whole file. */
  given: Field[];
  /** Its domain's words in the headers of imported files. */
  headerWords?: { synonyms?: Record<string, string[]>; neutralWords?: string[] };
  partition?: { by: Field; shard: Field };
  dropdowns: Map<string, Dropdown>;
  detail?: Detail;
}

export interface Rollup {
  /** Ends the names of its table and its triggers. It is empty for the entity's first. */
  suffix: string;
  time?: Field;
  /** With this, which is the first of `by`, the last time of each combination is kept instead of its days and months. */
  lastOf?: Field;
  by: Field[];
  /** Of these, only whether they have a value is kept. */
  filled: Field[];
  sums: Field[];
}

export interface Address {
  path: string;
  /** Other paths that give the same answer. */
  also: string[];
  params: Record<string, string>;
  isDefault: boolean;
  accepts: string[];
}

export interface Column extends Omit<
  ColumnSpec,
  'field' | 'type' | 'dictionary' | 'personal' | 'visibleTo' | 'after'
> {
  name: string;
  title: string;
  field: Field;
}

export interface Filter extends Omit<FilterSpec, 'field' | 'params' | 'after'> {
  name: string;
  title: string;
  field: Field;
  op: FilterOp;
  /** One parameter, or the two ends of a range. */
  params: string[];
}

export interface Sort {
  field: Field;
  order: 'asc' | 'desc';
}

/** Rows that can be read at an address. Pages, detail tabs and dropdowns are all answered as one of these. */
export interface List {
  address: Address;
  entity: Entity;
  where: Condition;
  columns: Column[];
  filters: Filter[];
  sort: Sort;
}

export interface Dropdown extends List {
  /** What an option stands for, if not its id. */
  value?: Field;
  /** The columns that are shown after each label. */
  notes?: string[];
  /** Who picks from all its rows. */
  grant?: string[];
}

export interface Tab {
  name: string;
  title: string;
  columns: Column[];
  /** A column of the row that must have a value. */
  shownWith?: string;
  /** Absent when the tab shows the row itself. */ rows?: TabRows;
  timeline?: Timeline;
}

export interface Timeline {
  address: Address;
  events: EventKind[];
}

export interface EventKind
  extends Pick<EventSpec, 'title' | 'color'>, Pick<List, 'entity' | 'where' | 'columns'> {
  name: string;
  time: Field;
  /** Its ref to the row that the detail shows, or that row's own id. */
  by: Field;
}

export interface TabRows {
  list: List;
  layout: NonNullable<TabSpec['layout']>;
  /** The list's ref to the row that the detail shows. */
  by: Field;
  /** Filters on the detail's entity, any of which names that row. */
  keys: Filter[];
}

export interface Detail {
  title: string;
  record: List;
  tabs: Tab[];
}

export interface Page {
  /** Group/Page */
  id: string;
  kind: PageSpec['kind'];
  /** The plugin's screen that draws it. */
  screen?: string;
  report?: Report;
  tabs?: { name: string; title: string }[];
  /** In seconds. */
  refresh?: number;
  title: string;
  description?: string;
  section: string;
  order?: number;
  isEssential: boolean;
  isGuarded: boolean;
  /** It was made in the designer, and no file declares it. */
  isDesigned: boolean;
  /** Every role has it, whatever its grants say. */
  isForEverybody: boolean;
  isTree: boolean;
  mayBeEmpty: boolean;
  /** A feature of the caller's unit. */
  needs?: string;
  /** Row actions, each with the rows on which it is awaited. */
  waiting: { action: Action; when: Condition }[];
  publicRoute?: string;
  /** False when something other than the engine answers the address. */
  hasSource: boolean;
  /** Present when that is an existing back end. */
  upstream?: { method: 'GET' | 'POST' };
  list: List;
  requireFilter: boolean;
  pageSize: number;
  pageSizes: number[];
  rowColor?: Field;
  /** The rows that may be added: those of its list, and retired ones that would be on it. */
  takes: Condition;
  /** It lacks its entity's closed rows. */
  omitsClosed: boolean;
  /** The columns that name a row. */
  rowLabel?: string[];
  export?: { mode: 'server' | 'client'; limit: number };
  actions: Action[];
  rowActions: Action[];
}

export interface Role {
  name: string;
  title: string;
  kind: string;
  landing?: string;
  staysSignedIn?: boolean;
  /** The roles whose grants are among its own. */
  includes?: string[];
  grants: Grants;
}

/** By page id: the names of its granted actions, `export` and `reveal`. */
export type Grants = Map<string, Set<string>>;

export interface Parameter
  extends ValueKind, Pick<NonNullable<ParameterSpec>, 'stricter' | 'topic' | 'pattern'> {
  title: string;
  help?: string;
  value: Scalar;
}

/** A group, a section or a page, at its place in the whole menu. */
export interface MenuEntry {
  /** A group's folder, group:section, or a page's id. */
  node: string;
  title: string;
  /** Siblings are in this order. */
  position: number;
  /** Three digits a level. */
  code: string;
  page?: Page;
  children: MenuEntry[];
}

export type Reader =
  | { kind: 'page'; page: Page }
  | { kind: 'dropdown'; dropdown: Dropdown }
  | { kind: 'dictionary'; options: Option[] }
  | { kind: 'record'; record: List }
  | { kind: 'tab'; owner: Entity; rows: TabRows }
  | { kind: 'timeline'; owner: Entity; timeline: Timeline };

export interface Writer {
  page: Page;
  action: Action & Write;
}

/** Everything that one region's schemas declare; on a server, with what its administrators have changed. */
export interface Catalog {
  region: Omit<RegionSpec, 'parameters'> & { code?: string };
  parameters: Map<string, Parameter>;
  entities: Map<string, Entity>;
  pages: Map<string, Page>;
  /** The ids of the pages that are switched off. */
  disabled: Set<string>;
  roles: Map<string, Role>;
  dashboards: Map<string, Dashboard>;
  menu: MenuSpec;
  outline: MenuEntry[];
  locales: Record<Language, Record<string, string>>;
  /** By lower-case path. */
  readers: Map<string, { address: Address; reader: Reader }[]>;
  /** By method and lower-case path. */
  writers: Map<string, Writer[]>;
}

/** What a kind's paths in a scope must end in: the id of its unit, a row of this entity; or a code that its own starts. */
export type CallerKind = { unit: string } | { isPrefix: true };

/** The names that plugins register and schemas may use. */
export interface PartNames {
  callerKinds: Record<string, CallerKind>;
  saveRules: string[];
  issuers: string[];
  checks: string[];
  identityRules: string[];
  effects: string[];
  stores: string[];
  screens: string[];
  cells: string[];
  /** The pages whose holders may call a plugin's route, with the place that says so. */
  routePages: { page: string; file: string; pointer: string }[];
  /** Paths that code answers; one that ends in a slash covers all below it. */
  paths: string[];
  /** An existing back end answers the pages that nothing else does. */
  hasUpstream?: boolean;
}
