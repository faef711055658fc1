/** The schemas after merging and linking. Every name has been replaced by the object that it refers to. */
import type { Dashboard } from './dashboard-model.ts';
import type { Action, Lifecycle, WriteAction } from './action-model.ts';
import type { Formula } from './formula.ts';
import type { Automation } from './automation-model.ts';
import type { DocumentTemplate } from './document-model.ts';
import type { Scalar } from './json.ts';
import type { Language, Locale } from './languages.ts';
import type { Report } from './report-model.ts';
import type {
  ApiPrefixSpec,
  ColumnSpec,
  EventSpec,
  FieldSpec,
  FilterSpec,
  MenuSpec,
  PageSpec,
  ParameterSpec,
  RegionCodesSpec,
  RegionKeySpec,
  RegionSpec,
  TabSpec,
} from './spec.generated.ts';
import type { Default, ValidationRule } from './validation-model.ts';
import type { Option, ValueKind } from './value-kind.ts';

export type * from './action-model.ts';
export type * from './report-model.ts';
export type * from './validation-model.ts';

/**
 * An offset from today or, for `minutes`, from now. A string is the name of a region's parameter, negated by a leading
 * minus sign.
 */
export type Offset = Partial<Record<'years' | 'months' | 'days' | 'minutes', number | string>>;
export type Operand = Scalar | Offset;
/** In a condition on an instant, this stands for the time of the request. */
export const NOW = 'now';

export type Ordering = 'gt' | 'gte' | 'lt' | 'lte';
export type Relation = Ordering | 'eq';
/** The operand of `matches` is a regular expression. Only code makes one. */
export type Comparison = Ordering | 'contains' | 'startsWith' | 'matches';
export type FilterOp = NonNullable<FilterSpec['op']>;

/** Zero or more refs and manys, followed by the field that they lead to. */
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

export type FieldOrigin =
  | { kind: 'column' }
  | { kind: 'ordinal' }
  | { kind: 'from'; path: Path }
  | { kind: 'first'; paths: Path[] }
  | { kind: 'cases'; cases: { when: Condition; value: Scalar }[] }
  | { kind: 'match'; on: string; by: string }
  | { kind: 'many'; by: string }
  | { kind: 'count'; path: Path }
  | { kind: 'latest'; path: Path }
  | ElapsedOrigin
  | { kind: 'formula'; formula: Formula }
  | { kind: 'bucket'; of: Field; size: Bucket }
  | { kind: 'measure' };

export type Bucket = 'hour' | 'day' | 'week' | 'month' | 'quarter' | 'year';

/** The time from one date to another, or without `to` until today. */
export interface ElapsedOrigin {
  kind: 'elapsed';
  from: Path;
  to?: Path;
  /** The length of the unit in seconds. If it is absent, calendar days are counted. */
  seconds?: number;
}

export interface Field
  extends Omit<FieldSpec, 'type' | 'entity' | 'from' | 'cases' | 'default' | 'after'>, ValueKind {
  name: string;
  origin: FieldOrigin;
  default?: Default;
  /** A later layer made the field required, so rows that were written without that layer may have no value. */
  isRequiredByPatch?: true;
  /** For a ref or a many: the other entity. */
  target?: Entity;
  /** The field is read through a many, so a row has a list of values. */
  isMultiValued?: boolean;
}

/** The parent of an entity whose rows are lines. */
export interface Owner {
  entity: Entity;
  /** The parent's owned many. */
  many: Field;
  /** The lines' ref to the parent. */
  ref: Field;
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
  owner?: Owner;
  scope: Map<string, 'all' | Path[]>;
  identity?: { fields: Field[]; where: Condition; rule?: string; otherwise?: string };
  /** A lock without an audience applies to every caller. */
  locks: { audience?: string[]; when: Condition; fields: Field[]; reason: string }[];
  /** Hides these fields of the rows that meet `when` from the public. An entry without fields hides the whole row. */
  withheld: { when: Condition; fields?: Field[]; outside?: Map<string, Path> }[];
  validations: ValidationRule[];
  onSave?: string;
  afterSave?: string[];
  /** Matches soft-deleted rows. They stay in the table, but lists and reports leave them out. */
  retired?: Condition;
  /** Rows in a final state. A report counts them only if it asks for them. */
  closed?: { field: Field; values: Scalar[] };
  lifecycles: Lifecycle[];
  automations: Automation[];
  rollups: Rollup[];
  /** Refs that the user picks once for a whole imported file. */
  importGivenFields: Field[];
  /** Words that help to match the headers of imported files to this entity's fields. */
  headerWords?: { synonyms?: Record<string, string[]>; neutralWords?: string[] };
  partition?: { by: Field; shard: Field };
  dropdowns: Map<string, Dropdown>;
  detail?: Detail;
  documents?: Map<string, DocumentTemplate>;
}

export interface Rollup {
  /** The suffix of the names of its table and triggers. It is empty for the entity's first roll-up. */
  suffix: string;
  time?: Field;
  /**
   * If this is set, the roll-up records the latest time of each combination instead of daily and monthly totals. It is
   * the first field of `by`.
   */
  lastOf?: Field;
  by: Field[];
  /** For these fields the roll-up records only whether a value is present. */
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
  /** Present if it finds the rows of a region, and of those below it, by the region's code. */
  regionCodes?: RegionCodesSpec;
}

export interface Sort {
  field: Field;
  order: 'asc' | 'desc';
}

/** Rows that can be read at a URL. Pages, detail tabs and dropdowns are all served as lists. */
export interface List {
  address: Address;
  entity: Entity;
  where: Condition;
  columns: Column[];
  filters: Filter[];
  sort: Sort;
}

export interface Dropdown extends List {
  name: string;
  /** The field that names an option. */
  label: Field;
  /** The fields that a search compares whole, and those in which it also looks for a part. */
  search: { byWhole: Field[]; byPart: Field[] };
  /** Only callers whose pages pick from it may read it, and only a page at a time. */
  needsPage?: boolean;
  /** No file declares it. */
  isImplicit: boolean;
  /** The field that is an option's value. The default is the id. */
  value?: Field;
  /** The columns that are shown after each label. */
  notes?: string[];
  /** The kinds of caller and the roles that may pick from all rows, whatever their scope. */
  grant?: string[];
}

export interface Tab {
  name: string;
  title: string;
  columns: Column[];
  /** The tab is shown only if this column of the row has a value. */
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
  /** The event's ref to the row that the detail shows, or that row's own id. */
  by: Field;
}

export interface TabRows {
  list: List;
  layout: NonNullable<TabSpec['layout']>;
  /** The list's ref to the row that the detail shows. */
  by: Field;
  /** Filters on the detail's entity. Any one of them identifies that row. */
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
  /** The name of the dashboard that it shows. */
  dashboard?: string;
  tabs?: { name: string; title: string }[];
  /** In seconds. */
  refresh?: number;
  title: string;
  description?: string;
  section: string;
  order?: number;
  isEssential: boolean;
  isGuarded: boolean;
  isDesignable: boolean;
  /** It was made in the designer, and no file declares it. */
  isDesigned: boolean;
  /** The module that declares it. A page made in the designer has none. */
  module?: { name: string; title: string };
  /** Every role has it, whatever its grants say. */
  isForEverybody: boolean;
  isTree: boolean;
  mayBeEmpty: boolean;
  /** A feature that must be switched on for the caller's unit. */
  needs?: string;
  /** The row actions that count as waiting work, each with the rows that wait for it. */
  waiting: { action: Action; when: Condition }[];
  publicRoute?: string;
  /** False if a plugin or an upstream back end serves the rows. */
  hasSource: boolean;
  /** Present if an upstream back end serves the rows. */
  upstream?: { method: 'GET' | 'POST' };
  list: List;
  requireFilter: boolean;
  pageSize: number;
  pageSizes: number[];
  rowColor?: Field;
  /** The condition that a new row must meet. It is the list's condition, except that retired rows also pass. */
  insertableWhere: Condition;
  /** The page leaves out its entity's closed rows. */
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
  limitsDropdowns?: boolean;
  /** The roles whose grants this role inherits. */
  includes?: string[];
  grants: Grants;
}

/** Maps a page's id to what is granted on it: the names of actions, `export` and `reveal`. */
export type Grants = Map<string, Set<string>>;

export interface Parameter
  extends ValueKind, Pick<NonNullable<ParameterSpec>, 'stricter' | 'topic' | 'pattern'> {
  title: string;
  help?: string;
  value: Scalar;
}

/** A group, a section or a page in the full menu. */
export interface MenuEntry {
  /** A group's folder, group:section, or a page's id. */
  node: string;
  title: string;
  /** Siblings are in this order. */
  position: number;
  /** The entry's position in the tree, with three digits for each level. */
  code: string;
  page?: Page;
  children: MenuEntry[];
}

export type ReadEndpoint =
  | { kind: 'page'; page: Page }
  | { kind: 'dropdown'; dropdown: Dropdown }
  | { kind: 'dictionary'; options: Option[] }
  | { kind: 'record'; record: List }
  | { kind: 'tab'; owner: Entity; rows: TabRows }
  | { kind: 'timeline'; owner: Entity; timeline: Timeline };

export interface WriteEndpoint {
  page: Page;
  action: Action & WriteAction;
}

/** Everything that one region's schemas declare. On a server it includes the administrators' changes. */
export interface Catalog {
  region: Omit<RegionSpec, 'parameters'> & { code?: string };
  /** The keys that modules add to `region`. */
  regionKeys: Record<string, RegionKeySpec>;
  parameters: Map<string, Parameter>;
  entities: Map<string, Entity>;
  pages: Map<string, Page>;
  /** The ids of the pages that are switched off. */
  disabled: Set<string>;
  roles: Map<string, Role>;
  dashboards: Map<string, Dashboard>;
  menu: MenuSpec;
  menuTree: MenuEntry[];
  /** The project's languages. The first is the default. */
  languages: Language[];
  locales: Record<Language, Locale>;
  /** By lower-case prefix, such as /api. */
  apiPrefixes: Map<string, ApiPrefixSpec>;
  /** By lower-case path. */
  readers: Map<string, { address: Address; reader: ReadEndpoint }[]>;
  /** By method and lower-case path. */
  writers: Map<string, WriteEndpoint[]>;
}

/** The names that plugins register and schemas may use. */
export interface RegistryNames {
  saveRules: string[];
  issuers: string[];
  checks: string[];
  identityRules: string[];
  effects: string[];
  stores: string[];
  screens: string[];
  cells: string[];
  inputs: string[];
  /** The pages and entities that plugins name in routes and hooks, each with where it is named. */
  references: { kind: 'page' | 'entity'; name: string; file: string; pointer: string }[];
  /** Paths that are handled by code. A path that ends in a slash covers everything below it. */
  paths: string[];
  /** Whether an upstream back end serves the pages that have no other source. */
  hasUpstream?: boolean;
  /** The project's languages. By default, the two that the engine's texts come in. */
  languages?: Language[];
}
