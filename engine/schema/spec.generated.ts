// Generated from schemas/meta/ by `npm run generate`. Do not edit.

export type ScalarSpec = string | number | boolean;
export type NamesSpec = string[];
/**
 * Places this entry after the named one, since a patch cannot reorder keys.
 */
export type AfterSpec = string;
/**
 * An address under /api/, or under one of the apiPrefixes of a module.
 */
export type PathSpec = string;
/**
 * Other addresses of the same call.
 */
export type PathsSpec = PathSpec[];
/**
 * The verb of the call; POST by default.
 */
export type MethodSpec = 'POST' | 'PUT' | 'DELETE';
/**
 * A code field that a call may name its rows by, instead of their ids.
 */
export type NamedBySpec = string;
/**
 * What kind of value it is. A code is text that may look like a number, such as a barcode.
 */
export type FieldTypeSpec =
  | 'text'
  | 'code'
  | 'integer'
  | 'decimal'
  | 'boolean'
  | 'month'
  | 'day'
  | 'instant'
  | 'enum'
  | 'flags'
  | 'list'
  | 'ref'
  | 'many'
  | 'tree'
  | 'file'
  | 'id'
  | 'json'
  | 'grants'
  | 'columns'
  | 'tags'
  | 'files';
/**
 * The colour that marks it.
 */
export type ColorSpec = 'red' | 'orange' | 'gray' | 'green' | 'blue';
/**
 * What `qiping smoke` types, where a plugin's rule takes only particular values: a value, or a field to take one from.
 */
export type ExampleSpec =
  | string
  | number
  | boolean
  | {
      /**
       * The field that has the value.
       */
      field: string;
      /**
       * Whose field it is: any row's of this entity that the caller can see. Without it, that of the row being changed.
       */
      entity?: string;
      where?: WhereSpec;
    };
/**
 * The list whose columns show the rows behind a count: Group/Page, or a page of the same group.
 */
export type DrillSpec = string;

/**
 * Fixed parameters that tell apart the writes of one path. A call gives them in its address or its body.
 */
export interface WriteParamsSpec {
  [k: string]: ScalarSpec;
}
/**
 * Values by field name.
 */
export interface ValuesSpec {
  [k: string]: ScalarSpec;
}
/**
 * A condition. Each key is a field or a path such as ownerId.name, with a value, a list of values, or an object of gt, gte, lt, lte, not, isNull and isCaller. An instant may be "now". A date may be "today" or an offset from it such as { "months": 3 }. { "field": path } compares with another field. All keys must hold.
 */
export interface WhereSpec {
  /**
   * One of the entity's named rules, or a list of them.
   */
  rule?: {
    [k: string]: unknown;
  };
  /**
   * A condition that must not hold.
   */
  not?: {
    [k: string]: unknown;
  };
  /**
   * A list of conditions of which at least one must hold.
   */
  any?: {
    [k: string]: unknown;
  };
  /**
   * A list of conditions that must all hold.
   */
  all?: {
    [k: string]: unknown;
  };
  /**
   * A boolean parameter of the reader's region, which must be on.
   */
  whenOn?: {
    [k: string]: unknown;
  };
  /**
   * By field of type many, a condition that one of its rows must meet.
   */
  exists?: {
    [k: string]: unknown;
  };
  [k: string]: unknown;
}
/**
 * By kind of caller: "default" starts with the caller's own unit, or for a code their region; "locked" allows no other.
 */
export interface OwnSpec {
  [k: string]: 'default' | 'locked';
}
/**
 * The order of rows until the user picks another. Newest first by default.
 */
export interface SortSpec {
  /**
   * The field to sort by.
   */
  field: string;
  /**
   * Ascending unless desc.
   */
  order?: 'asc' | 'desc';
}
/**
 * Where the rows are read. Without a path it is the default address.
 */
export interface EndpointSpec {
  path?: PathSpec;
  also?: PathsSpec;
  /**
   * Fixed parameters that tell apart the readers of one path.
   */
  params?: {
    [k: string]: ScalarSpec;
  };
  /**
   * Answers calls to a shared path that give none of the fixed parameters.
   */
  default?: boolean;
  /**
   * Only on a page that --upstream answers: how the back end is asked. GET by default.
   */
  method?: 'GET' | 'POST';
  accepts?: NamesSpec;
}
/**
 * Columns by name, in display order.
 */
export interface ColumnsSpec {
  [k: string]: ColumnSpec;
}
/**
 * One value of each row. It takes what it does not say from its field.
 */
export interface ColumnSpec {
  /**
   * The entity's field, if it is not named like the column.
   */
  field?: string;
  /**
   * The header; the field's title by default.
   */
  title?: string;
  /**
   * Shown in the header; the field's unit by default.
   */
  unit?: string;
  /**
   * In pixels.
   */
  width?: number;
  /**
   * False sends the value but leaves it off the screen and the export.
   */
  display?: boolean;
  /**
   * Whether the user may sort by it.
   */
  sortable?: boolean;
  /**
   * Cuts a date or an instant to its month or day.
   */
  format?: 'month' | 'day';
  /**
   * Shows zero as an empty cell.
   */
  blankZero?: boolean;
  /**
   * In a report: the only one of its tabs that shows the column.
   */
  tab?: string;
  /**
   * In a report: what a link's summaryColKey calls the column, besides its name.
   */
  key?: string;
  /**
   * On a boolean: draws a switch that runs this row action, an update of the same field.
   */
  toggle?: string;
  /**
   * A plugin's cell that draws the value: plugin/cell. An export keeps the plain value.
   */
  cell?: string;
  /**
   * A header above this column and its neighbours that name the same one.
   */
  group?: string;
  /**
   * In a detail, leaves the entry out when it has no value.
   */
  hideEmpty?: boolean;
  type?: FieldTypeSpec;
  /**
   * Only on a page with no source: the labels of an enum.
   */
  dictionary?: string;
  /**
   * Only on a page that --upstream answers: a personal detail, which is sent masked.
   */
  personal?: 'name' | 'phone' | 'identity' | 'address' | 'secret';
  visibleTo?: NamesSpec;
  after?: AfterSpec;
}
/**
 * Filters by parameter name, in display order.
 */
export interface FiltersSpec {
  [k: string]: FilterSpec;
}
/**
 * A parameter that narrows the rows, and its input in the form.
 */
export interface FilterSpec {
  /**
   * The field that it filters; by default the one named like the filter.
   */
  field?: string;
  /**
   * eq by default. A range reads <Name>Start and <Name>End, both inclusive. under keeps rows at or below a node of a tree.
   */
  op?: 'eq' | 'in' | 'contains' | 'range' | 'under';
  /**
   * Other names for the two parameters of a range.
   *
   * @minItems 2
   * @maxItems 2
   */
  params?: [string, string];
  /**
   * The label; the field's title by default.
   */
  title?: string;
  /**
   * Shown while the input is empty.
   */
  placeholder?: string;
  /**
   * For a range: one more parameter, with which a link may give both ends.
   */
  pair?: string;
  /**
   * Characters that are dropped from what is typed, such as the dot in a plate.
   */
  ignores?: string;
  /**
   * Whether a date is picked by month or by day.
   */
  format?: 'month' | 'day';
  /**
   * Lets under take several nodes.
   */
  multiple?: boolean;
  /**
   * Picking a value searches at once, and a new row starts with it. For a filter that says where the page's actions apply.
   */
  immediate?: boolean;
  /**
   * Offered only in the advanced query dialog, not in the bar.
   */
  advanced?: boolean;
  /**
   * Taken in calls and links, but offered in no form.
   */
  hidden?: boolean;
  shownTo?: NamesSpec;
  /**
   * The value that the form starts with.
   */
  default?: string | number | boolean;
  /**
   * For a range of dates: the form starts with this offset from today as the first day.
   */
  since?: {
    /**
     * Years from today; negative for the past.
     */
    years?: number;
    /**
     * Months from today; negative for the past.
     */
    months?: number;
    /**
     * Days from today; negative for the past.
     */
    days?: number;
  };
  own?: OwnSpec;
  /**
   * Where its options come from: entity, or entity/dropdown. On text they are suggestions.
   */
  dropdown?: string;
  dependsOn?: NamesSpec;
  disabledBy?: NamesSpec;
  /**
   * Another label, and no dropdown, while other filters have given values.
   */
  variants?: {
    [k: string]: FilterVariantSpec;
  };
  after?: AfterSpec;
}
/**
 * How a filter looks while other filters have given values.
 */
export interface FilterVariantSpec {
  when: ValuesSpec;
  /**
   * The label in that case.
   */
  title: string;
}
/**
 * By input: an example for this form, in place of its field's.
 */
export interface ExamplesSpec {
  [k: string]: ExampleSpec;
}
/**
 * A form: fields by name, in order.
 */
export interface InputsSpec {
  [k: string]: InputSpec;
}
/**
 * One field of a form.
 */
export interface InputSpec {
  /**
   * The label; the field's title by default.
   */
  title?: string;
  when?: ValuesSpec;
  dependsOn?: NamesSpec;
  /**
   * A plugin's input that edits the value: plugin/input.
   */
  input?: string;
  also?: NamesSpec;
  /**
   * Requires a field that the entity leaves optional.
   */
  required?: boolean;
  default?: ScalarSpec;
  after?: AfterSpec;
}
/**
 * A dashboard under dashboards/. The one called default is shown, unless a region chooses another.
 */
export interface DashboardSpec {
  /**
   * Where an editor finds this meta-schema.
   */
  $schema?: string;
  /**
   * Shown above the grid.
   */
  title: string;
  /**
   * Reads its figures again after this many seconds.
   */
  refresh?: number;
  /**
   * Buttons beside the title, by name.
   */
  links?: {
    [k: string]: ShortcutSpec;
  };
  /**
   * By name, in display order. A user gets those whose page they have.
   */
  panels: {
    [k: string]: PanelSpec;
  };
}
/**
 * A button that leads to another screen.
 */
export interface ShortcutSpec {
  /**
   * The label.
   */
  title: string;
  /**
   * An address on this site.
   */
  to: string;
  /**
   * Only those who have this page get the button.
   */
  page?: string;
  for?: NamesSpec;
  after?: AfterSpec;
}
/**
 * One box of the grid: a page's figures, chart or first rows, or the user's waiting work.
 */
export interface PanelSpec {
  /**
   * Its heading; the page's title by default.
   */
  title?: string;
  /**
   * In twelfths of the grid; 6 by default.
   */
  width?: number;
  /**
   * Shows the work that waits for the user, instead of a page.
   */
  waiting?: boolean;
  /**
   * The report or list that gives its figures: Group/Page.
   */
  page?: string;
  filters?: ValuesSpec;
  /**
   * Sets the page's first range of dates to the present day, month or year, up to today.
   */
  period?: 'day' | 'month' | 'year';
  sort?: SortSpec;
  /**
   * Columns of the report's summary, each with its label.
   */
  cards?: {
    [k: string]: string;
  };
  /**
   * Draws the report's chart.
   */
  chart?: boolean;
  columns?: NamesSpec;
  /**
   * How many rows those are; 6 by default.
   */
  rows?: number;
  after?: AfterSpec;
}
/**
 * The values of an enum and their labels.
 */
export interface DictionarySpec {
  /**
   * Where an editor finds this meta-schema.
   */
  $schema?: string;
  endpoint?: EndpointSpec;
  /**
   * Items by name, in order.
   */
  items: {
    [k: string]: ItemSpec;
  };
}
/**
 * One value and its label.
 */
export interface ItemSpec {
  /**
   * What is stored and sent; the item's name by default.
   */
  value?: string | number;
  /**
   * The label.
   */
  title: string;
  color?: ColorSpec;
  aliases?: NamesSpec;
  /**
   * False keeps the label for stored rows but leaves it out of pickers.
   */
  offered?: boolean;
  after?: AfterSpec;
}
/**
 * A table and what each of its fields means. Every entity also has the fields id and ordinalNum.
 */
export interface EntitySpec {
  /**
   * Where an editor finds this meta-schema.
   */
  $schema?: string;
  /**
   * The trait, or traits in order, that this file is merged over: files under traits/.
   */
  extends?: string | string[];
  /**
   * What users call it.
   */
  title: string;
  /**
   * The table's name. Core's tables are in a PostgreSQL schema of their own, and are named like qiping.account.
   */
  table?: string;
  /**
   * Instead of a table: a plugin's store, which gives the rows and saves their changes.
   */
  store?: string;
  /**
   * Only the server adds rows. No action may write them.
   */
  appendOnly?: boolean;
  /**
   * The field that names a row; the first field by default.
   */
  label?: string;
  /**
   * A text field with a row's other names, separated by commas. Imports know the row by them too.
   */
  otherNames?: string;
  /**
   * The ref to a row's parent, which makes the entity a tree.
   */
  parent?: string;
  /**
   * By kind of caller: "all", the path that must match the caller, or a list of paths of which any may. A path to a field stamped createLogin gives callers the rows that they made. signedIn stands for every kind but public. A kind that is not named sees no row.
   */
  scope: {
    [k: string]: string | string[];
  };
  /**
   * Fields by name.
   */
  fields: {
    [k: string]: FieldSpec;
  };
  /**
   * Named conditions, used as { "rule": name }.
   */
  rules?: {
    [k: string]: WhereSpec;
  };
  /**
   * Two rows that agree in these fields are the same thing, and the second is refused.
   */
  identity?: {
    fields: NamesSpec;
    where?: WhereSpec;
    /**
     * What the user is told of the second.
     */
    otherwise?: string;
    /**
     * A plugin's identity rule, which may name other fields for a write.
     */
    rule?: string;
  };
  /**
   * Fields that some callers may not change on some rows.
   */
  locks?: {
    [k: string]: LockSpec;
  };
  /**
   * What is not shown of some rows, by name.
   */
  withheld?: {
    [k: string]: WithholdingSpec;
  };
  /**
   * Named forms, which actions share.
   */
  forms?: {
    [k: string]: InputsSpec;
  };
  /**
   * A plugin's rule, which checks and completes every row that is added, changed or imported.
   */
  onSave?: string;
  /**
   * A plugin's effect, which runs whenever rows have been added, changed or imported. Several run in order.
   */
  afterSave?: string | string[];
  retired?: WhereSpec;
  /**
   * Rows whose life is over: those with one of these values in a field. A report leaves them out unless it asks for them.
   */
  closed?: {
    /**
     * A stored field, such as the status.
     */
    field: string;
    /**
     * Its values on those rows.
     */
    values: (string | number | boolean)[];
  };
  lifecycle?: LifecycleSpec;
  /**
   * More lifecycles by name, each over a field of its own.
   */
  lifecycles?: {
    [k: string]: LifecycleSpec;
  };
  rollup?: RollupSpec;
  /**
   * More roll-ups, by name. The first that can answer a question does, starting with rollup.
   */
  rollups?: {
    [k: string]: RollupSpec;
  };
  /**
   * How spreadsheets are imported. Every editable field is a column.
   */
  import?: {
    given?: NamesSpec;
    /**
     * For a word of the fields' titles and aliases, the words that headers use in its place.
     */
    synonyms?: {
      [k: string]: NamesSpec;
    };
    neutralWords?: NamesSpec;
  };
  /**
   * Shapes a very large table for partitions and shards: both fields join its key, and it has no foreign keys.
   */
  partition?: {
    /**
     * The instant that it is partitioned by.
     */
    by: string;
    /**
     * The ref that it would be sharded by.
     */
    shard: string;
  };
  /**
   * Option lists by name. A ref to this entity uses the first.
   */
  dropdowns?: {
    [k: string]: DropdownSpec;
  };
  detail?: DetailSpec;
}
/**
 * A stored value of a row, or one that is read or computed from others.
 */
export interface FieldSpec {
  /**
   * Its label on screens and in files.
   */
  title: string;
  /**
   * A hint shown in forms and in the import template.
   */
  help?: string;
  type?: FieldTypeSpec;
  /**
   * Reads the value through refs, as in ownerId.name. Through a many it has several values and can only be filtered. Of a list of paths, the first that has a value gives it.
   *
   * @minItems 1
   */
  from?: string | [string, ...string[]];
  /**
   * Computes the value: the first case that holds gives it.
   */
  cases?: {
    [k: string]: CaseSpec;
  };
  /**
   * Counts the rows of this field of type many.
   */
  count?: string;
  /**
   * The latest of a date of a many's rows, as a path such as visits.time.
   */
  latest?: string;
  /**
   * The time from one day or instant to another, or to today, in the unit s, min, h or d.
   *
   * @minItems 2
   * @maxItems 2
   */
  between?: [string, string];
  /**
   * For ref and many: the other entity.
   */
  entity?: string;
  /**
   * For many: the other entity's ref to this one. With match: that field's name in the other entity, if it differs.
   */
  by?: string;
  /**
   * For a ref with no column: the field whose value both rows share, unique in the other entity.
   */
  match?: string;
  /**
   * For enum, flags and tags: a file under dictionaries/.
   */
  dictionary?: string;
  /**
   * Where a form's options come from: entity, or entity/dropdown. On text they are suggestions.
   */
  dropdown?: string;
  /**
   * Such as kg; shown in headers.
   */
  unit?: string;
  /**
   * For decimal: digits after the point; 2 by default.
   */
  scale?: number;
  /**
   * For decimal: shown with all the digits of its scale, as 3.50.
   */
  money?: boolean;
  /**
   * The least number allowed.
   */
  min?: number;
  /**
   * The greatest number allowed.
   */
  max?: number;
  /**
   * The most characters allowed; 200 for text and 64 for a code by default.
   */
  maxLength?: number;
  /**
   * Never empty.
   */
  required?: boolean;
  /**
   * The entity's rule fills it when it is left empty, so users need not give it even if it is required.
   */
  derived?: boolean;
  default?: ScalarSpec;
  example?: ExampleSpec;
  /**
   * No two rows share a value.
   */
  unique?: boolean;
  /**
   * For text and code: values that differ only in the case of A to Z are the same. Each is stored as it was typed.
   */
  ignoreCase?: boolean;
  /**
   * For code: one of the region's labelAddresses may be given in place of the code that it holds.
   */
  scanned?: boolean;
  /**
   * True for lookups and sorts; search for contains.
   */
  index?: true | 'search';
  /**
   * Written by rules and by actions that name it, never by imports or default forms.
   */
  readOnly?: boolean;
  /**
   * Cannot change once the row exists or, given a rule's name, on the rows that meet it.
   */
  fixed?: boolean | string;
  own?: OwnSpec;
  /**
   * Filled by the server: the time, the user's name, login, unit or region code, when the row is created or whenever it is written.
   */
  stamp?:
    | 'createTime'
    | 'createUser'
    | 'createLogin'
    | 'createUnit'
    | 'createDivision'
    | 'writeTime'
    | 'writeUser'
    | 'writeUnit';
  aliases?: NamesSpec;
  /**
   * For a ref: the entity whose rows list its allowed combinations with other refs, under the same field names. An import settles by them a name that fits several rows.
   */
  combinations?: string;
  /**
   * The derived field that pages show in its place. An import reads that field's column as this one.
   */
  shownAs?: string;
  /**
   * A plugin's issuer, which can make up values for a file that has none.
   */
  issue?: string;
  /**
   * A plugin's check, which tidies a typed value and says what is wrong with it.
   */
  check?: string;
  suggests?: NamesSpec;
  /**
   * For tree: the items that its form asks for, by heading.
   */
  outline?: {
    [k: string]: string[];
  };
  answers?: NamesSpec;
  /**
   * For file and files: takes PDF as well as pictures.
   */
  documents?: boolean;
  /**
   * For a ref: a name that is not known adds a row to the other entity.
   */
  addMissing?: {
    set?: ValuesSpec;
    /**
     * A grant: a name is matched with every row, also those outside the caller's scope, so that no second one is added.
     */
    matchAll?: boolean;
    /**
     * The entity's save rule decides which row a name means, or that it is a new one. Use it where two rows may share a name.
     */
    matchedByRule?: boolean;
    copy?: NamesSpec;
  };
  /**
   * The public may see it.
   */
  public?: boolean;
  visibleTo?: NamesSpec;
  /**
   * A personal detail, which is sent masked. A secret is never revealed.
   */
  personal?: 'name' | 'phone' | 'identity' | 'address' | 'secret';
  /**
   * A secret that is stored encrypted, under a key outside the database. Code reads it with the runtime's keyring.
   */
  encrypted?: boolean;
  /**
   * Its values are texts of the locales, and are sent in the reader's language.
   */
  translated?: boolean;
  /**
   * Text that is typed in several lines.
   */
  multiline?: boolean;
  /**
   * The default width of its column, in pixels.
   */
  width?: number;
  /**
   * Whether its columns sort by default.
   */
  sortable?: boolean;
  /**
   * Shows zero as an empty cell.
   */
  blankZero?: boolean;
  after?: AfterSpec;
}
/**
 * One value of a computed field, and when it applies.
 */
export interface CaseSpec {
  when?: WhereSpec;
  value: ScalarSpec;
  after?: AfterSpec;
}
/**
 * Fields that some callers may not change.
 */
export interface LockSpec {
  for: NamesSpec;
  when?: WhereSpec;
  fields: NamesSpec;
  /**
   * Tells the user what to do instead.
   */
  reason: string;
}
/**
 * Rows of which the public, or some other caller, sees less or nothing.
 */
export interface WithholdingSpec {
  when?: WhereSpec;
  fields?: NamesSpec;
  /**
   * By kind of caller, a path as in a scope. It is then withheld from those callers, and not from the public, where that path is not theirs.
   */
  outside?: {
    [k: string]: string;
  };
}
/**
 * The states of a row, and the ways from one to another.
 */
export interface LifecycleSpec {
  /**
   * The enum that holds the state. A new row starts at its default.
   */
  field: string;
  /**
   * Forms, imports and updates may write the state too.
   */
  alsoEditable?: boolean;
  /**
   * The ways between the states, by name.
   */
  transitions: {
    [k: string]: TransitionSpec;
  };
}
/**
 * A way from some states to another.
 */
export interface TransitionSpec {
  /**
   * The label of its actions.
   */
  title: string;
  /**
   * The states that it leaves.
   *
   * @minItems 1
   */
  from: [ScalarSpec, ...ScalarSpec[]];
  to: ScalarSpec;
  /**
   * The states under `from` that a row keeps, instead of moving to `to`.
   */
  staysIn?: ScalarSpec[];
  /**
   * It may hand the row to somebody else, out of the caller's own scope.
   */
  leavesScope?: boolean;
  /**
   * The kinds of caller or roles that may take it, besides the system manager.
   */
  by: {
    [k: string]: PartySpec;
  };
  notBy?: NamesSpec;
  when?: WhereSpec;
  /**
   * What the user is told when that does not hold.
   */
  otherwise?: string;
  /**
   * One of the entity's named forms.
   */
  form?: string;
  fields?: InputsSpec;
  examples?: ExamplesSpec;
  /**
   * Its form starts with the row's values, not empty.
   */
  prefilled?: boolean;
  clear?: NamesSpec;
  /**
   * By field: the time, or the user's name, login or unit.
   */
  stamps?: {
    [k: string]: 'time' | 'user' | 'login' | 'unit';
  };
  /**
   * A plugin's effect, run in the same transaction.
   */
  effect?: string;
  /**
   * What the user should know first.
   */
  warning?: string;
  /**
   * Draws its actions in red.
   */
  danger?: boolean;
  path?: PathSpec;
  also?: PathsSpec;
  params?: WriteParamsSpec;
  method?: MethodSpec;
  namedBy?: NamedBySpec;
}
/**
 * Who may take a transition. Empty for any row in the caller's scope.
 */
export interface PartySpec {
  /**
   * A path that must match the caller, where the entity's scope is wider.
   */
  scope?: string;
  when?: WhereSpec;
  /**
   * What the user is told on other rows.
   */
  otherwise?: string;
}
/**
 * Keeps counts and sums, with a time by day and by month. A count or a report that reads no other field is answered from them.
 */
export interface RollupSpec {
  /**
   * The instant or day that a row counts under.
   */
  time?: string;
  /**
   * Keeps the last time of each value of this ref or code, instead of totals by day. That tells which values have had rows since a given time.
   */
  lastOf?: string;
  by: NamesSpec;
  filled?: NamesSpec;
  sums?: NamesSpec;
}
/**
 * Options for a ref or a filter: the rows in the scope of whoever asks.
 */
export interface DropdownSpec {
  endpoint?: EndpointSpec;
  grant?: NamesSpec;
  where?: WhereSpec;
  /**
   * The field that an option stands for, instead of its id. A form then takes no other value.
   */
  value?: string;
  columns?: ColumnsSpec;
  notes?: NamesSpec;
  filters?: FiltersSpec;
  sort?: SortSpec;
}
/**
 * The dialog that a detail action opens.
 */
export interface DetailSpec {
  /**
   * Shown before the row's label.
   */
  title: string;
  endpoint?: EndpointSpec;
  /**
   * Tabs by name, in order.
   */
  tabs: {
    [k: string]: TabSpec;
  };
}
/**
 * The row itself, the rows of a many, or a timeline.
 */
export interface TabSpec {
  /**
   * The tab's label.
   */
  title: string;
  /**
   * A field of type many, whose rows the tab shows. Without it the tab shows the row itself.
   */
  list?: string;
  /**
   * For a list: a table (default), one record a page, or images.
   */
  layout?: 'table' | 'record' | 'images';
  /**
   * For a list: a column of the row itself. The tab is left out where that is empty.
   */
  shownWith?: string;
  /**
   * Instead of columns: kinds of event by name, which the tab shows together, newest first.
   */
  timeline?: {
    [k: string]: EventSpec;
  };
  where?: WhereSpec;
  columns?: ColumnsSpec;
  sort?: SortSpec;
  endpoint?: EndpointSpec;
  /**
   * Parameters that may name the row instead of Id, each with its unique field.
   */
  keys?: {
    [k: string]: string;
  };
  after?: AfterSpec;
}
/**
 * One kind of entry in a timeline.
 */
export interface EventSpec {
  after?: AfterSpec;
  /**
   * What happened.
   */
  title: string;
  /**
   * A field of type many, each of whose rows is an event. Without it the row itself is one.
   */
  list?: string;
  /**
   * The instant or the day that places it.
   */
  time: string;
  color?: ColorSpec;
  where?: WhereSpec;
  columns: ColumnsSpec;
}
/**
 * Translations by their source text, or by its English. {placeholders} are kept.
 */
export interface LocaleSpec {
  [k: string]: string;
}
/**
 * The first two levels of the menu. Pages are the third.
 */
export interface MenuSpec {
  /**
   * Where an editor finds this meta-schema.
   */
  $schema?: string;
  /**
   * By folder under pages/, in order. A folder that is not listed goes by its own name.
   */
  groups: {
    [k: string]: GroupSpec;
  };
  /**
   * By name, in order. A page that names none is in the last.
   */
  sections: {
    [k: string]: SectionSpec;
  };
}
/**
 * The menu's first level: the pages of one folder.
 */
export interface GroupSpec {
  /**
   * Its label.
   */
  title: string;
  /**
   * Gives it a tile on the main page, with this icon.
   */
  tile?: 'fire' | 'factory' | 'car' | 'truck' | 'chart' | 'shield' | 'form';
  /**
   * Puts it after all groups that do not say so, even those of later modules.
   */
  last?: boolean;
  after?: AfterSpec;
}
/**
 * The menu's second level: the pages that name it.
 */
export interface SectionSpec {
  /**
   * Its label.
   */
  title: string;
  after?: AfterSpec;
}
/**
 * A module's manifest. A folder that needs nothing can do without one.
 */
export interface ModuleSpec {
  /**
   * Where an editor finds this meta-schema.
   */
  $schema?: string;
  /**
   * What MenuCompare calls the module. By default, its name.
   */
  title?: string;
  /**
   * The modules that are loaded before it: built-in ones by name, others by a path from this folder, such as ../billing.
   */
  requires?: string[];
  /**
   * The language in which its texts are written. By default, the project's first.
   */
  language?: string;
  defaultLanguages?: NamesSpec;
  /**
   * The language whose alphabet sorts text, if one of its migrations replaces the collation qiping.text_order. By default, text is in Unicode's order.
   */
  textOrder?: string;
  /**
   * The only time zone in which its tables and rules are right. A project that loads it must be in that zone.
   */
  timeZone?: {
    /**
     * An IANA name, such as Asia/Kolkata.
     */
    name: string;
    /**
     * An offset such as +05:30 that holds for all dates, in place of the zone's history.
     */
    fixedOffset?: string;
  };
  /**
   * The plugins that its schemas name: built-in ones by name, others by a path from this folder, such as ./plugin.mjs.
   */
  plugins?: string[];
  /**
   * Prefixes besides /api under which schemas may declare addresses, such as /legacy.
   */
  apiPrefixes?: {
    [k: string]: ApiPrefixSpec;
  };
  /**
   * The keys that it adds to region.json, for its plugins to read.
   */
  regionKeys?: {
    [k: string]: RegionKeySpec;
  };
}
/**
 * How the back end that --upstream names is called under this prefix. Without one, it is {}.
 */
export interface ApiPrefixSpec {
  /**
   * Its replies may be wrapped as { code, message, data }, with the rows under list, records, rows or content.
   */
  envelope?: boolean;
  commaLists?: NamesSpec;
}
/**
 * The JSON Schema of the key's value, which may also use these keywords. The last three hold for a string at any depth.
 */
export interface RegionKeySpec {
  /**
   * Everybody may read it at /api/site, and a field of the entity host with the same name replaces it. Otherwise it stays on the server.
   */
  public?: boolean;
  /**
   * Its value names the dashboard that the region shows in place of default.
   */
  choosesDashboard?: boolean;
  /**
   * Users read it, so it needs translations.
   */
  translated?: boolean;
  /**
   * It must be an item of this dictionary.
   */
  dictionary?: string;
  /**
   * It must be a group of the menu.
   */
  menuGroup?: boolean;
  [k: string]: unknown;
}
/**
 * A kind of organisation that users work for, such as a branch. The file's name is the kind of caller that scopes and roles name.
 */
export interface OrganisationSpec {
  /**
   * Where an editor finds this meta-schema.
   */
  $schema?: string;
  /**
   * The user type, as forms and lists show it.
   */
  title: string;
  /**
   * The entity whose rows are the organisations. Its label is their name.
   */
  entity: string;
  /**
   * A user also sees the rows of every organisation below their own, by the entity's parent.
   */
  tree?: boolean;
  /**
   * A user sees the rows of their organisation's region and of the regions below it. Scope paths then end in a region's code.
   */
  byRegion?: boolean;
  /**
   * The name of the account's ref to the organisation. By default, the kind followed by Id.
   */
  field?: string;
  after?: AfterSpec;
}
/**
 * A page under pages/<Group>/, or a template under templates/.
 */
export interface PageSpec {
  /**
   * Where an editor finds this meta-schema.
   */
  $schema?: string;
  /**
   * The template, or templates in order, that this file is merged over.
   */
  extends?: string | string[];
  /**
   * Which renderer draws the page.
   */
  kind: 'list' | 'report' | 'plugin';
  /**
   * For the kind plugin: the plugin's screen that draws the page and its list.
   */
  screen?: string;
  /**
   * Shown in the menu, above the table and in the export's file name.
   */
  title: string;
  /**
   * What the page is for, in a sentence.
   */
  description?: string;
  /**
   * The menu's second level: a key of sections in menu.json.
   */
  section?: string;
  /**
   * Its place in its section: lower comes first, and pages without one come last, by name.
   */
  order?: number;
  /**
   * False switches the page off until an administrator switches it on.
   */
  enabled?: boolean;
  /**
   * Nobody can switch it off, since it is needed to undo or to audit that. Only its holders change its columns.
   */
  essential?: boolean;
  /**
   * False keeps the page out of the designer, as for a report whose measures a plugin reads by name.
   */
  designable?: boolean;
  /**
   * Having no rows is normal, so that smoke skips it then instead of failing.
   */
  mayBeEmpty?: boolean;
  /**
   * Every role has it, with all that is on it, and no administrator can take it away.
   */
  everybody?: boolean;
  /**
   * A role gets it only by its full name, never through a *.
   */
  guarded?: boolean;
  /**
   * A feature that the caller's unit must have, besides a role with the page.
   */
  needs?: string;
  /**
   * By row action: which of the rows that offer it count as waiting for the caller.
   */
  waiting?: {
    [k: string]: WhereSpec;
  };
  /**
   * Draws each row under its parent. The entity needs a parent.
   */
  tree?: boolean;
  /**
   * Opens the page without login at this address, such as /Lookup. It is always answered as the public.
   */
  public?: string;
  endpoint?: EndpointSpec;
  /**
   * The rows of the page. Without it, a plugin must answer the endpoint.
   */
  source?: {
    /**
     * The name of a file under entities/.
     */
    entity: string;
    where?: WhereSpec;
    /**
     * True takes the entity's retired rows instead of the others, and "too" takes both.
     */
    retired?: true | false | 'too';
    /**
     * False leaves out the entity's closed rows, unless the page tests, filters or groups by their field. That is a report's default.
     */
    closed?: boolean;
    within?: WithinSpec;
    groupBy?: NamesSpec;
    /**
     * In a report: by date field of groupBy, the stretch of time that makes a row. An hour is that of any day.
     */
    buckets?: {
      [k: string]: 'hour' | 'day' | 'month' | 'year';
    };
    /**
     * In a report: other entities by name, which are grouped alike. Each adds its groups to the rows, and measures may be of it.
     */
    beside?: {
      [k: string]: SideSpec;
    };
    /**
     * In a report: what is worked out for each row, by the name that its column uses.
     */
    measures?: {
      [k: string]: MeasureSpec;
    };
  };
  drill?: DrillSpec;
  /**
   * In a report: a chart above the table.
   */
  chart?: {
    /**
     * The column that names a row; the first that is no measure by default.
     */
    label?: string;
    /**
     * How each measure is drawn, by name. A ring or a heat map is the only one.
     */
    series: {
      [k: string]: 'bar' | 'stacked' | 'line' | 'ring' | 'heat';
    };
    /**
     * For a heat map: the second column that names a row, from left to right.
     */
    across?: string;
    /**
     * Draws the rows from the top down, as in a ranking.
     */
    horizontal?: boolean;
    /**
     * Draws only the first so many labels. A ring has the largest, and the others as one part.
     */
    top?: number;
  };
  /**
   * In a report: the titles of its tabs, by the name that columns and a link's tabName give.
   */
  tabs?: {
    [k: string]: string;
  };
  /**
   * Reads the first page of rows again after this many seconds.
   */
  refresh?: number;
  filters?: FiltersSpec;
  /**
   * The bar is a query of its own, apart from the advanced one, and asks for at least one condition.
   */
  requireFilter?: boolean;
  columns: ColumnsSpec;
  sort?: SortSpec;
  /**
   * Rows on a page; 20 by default.
   */
  pageSize?: number;
  /**
   * The page sizes on offer.
   */
  pageSizes?: number[];
  rowLabel?: NamesSpec;
  shows?: NamesSpec;
  /**
   * An enum field whose dictionary's colours tint the rows and make the legend.
   */
  rowColor?: string;
  /**
   * Offers the matching rows as a workbook.
   */
  export?: {
    /**
     * Who writes the file; the server by default.
     */
    mode?: 'server' | 'client';
    /**
     * More rows than this are refused.
     */
    limit?: number;
  };
  /**
   * Buttons above the table, by name: create or import.
   */
  actions?: {
    [k: string]: ActionSpec;
  };
  /**
   * Links on each row, by name: detail, update, transition, remove or link.
   */
  rowActions?: {
    [k: string]: ActionSpec;
  };
}
/**
 * In a report, by kind of caller: a path that must match the caller too, where the entity's scope is wider than the figure should be.
 */
export interface WithinSpec {
  [k: string]: string;
}
/**
 * Another entity of a report, whose groups are joined to the source's.
 */
export interface SideSpec {
  /**
   * The name of a file under entities/.
   */
  entity: string;
  where?: WhereSpec;
  within?: WithinSpec;
  /**
   * The source's groups, conditions and filters apply here through the fields of the same names. This gives another path for one, or false to leave its conditions out.
   */
  fields?: {
    [k: string]: string | boolean;
  };
  drill?: DrillSpec;
}
/**
 * A figure for each row of a report. Give one of count, distinct, sum, average, min, max, daysSince, ratio, change and share.
 */
export interface MeasureSpec {
  /**
   * The header of its column.
   */
  title: string;
  /**
   * Counts rows: all with *, or those that have a value in this field.
   */
  count?: string;
  /**
   * Counts the different values of this field.
   */
  distinct?: string;
  /**
   * Adds up this field.
   */
  sum?: string;
  /**
   * The average of this field, over the rows that have a value.
   */
  average?: string;
  /**
   * The least value of this field.
   */
  min?: string;
  /**
   * The greatest value of this field.
   */
  max?: string;
  /**
   * The days from the earliest value of this date to today.
   */
  daysSince?: string;
  /**
   * The first of two earlier measures as a percentage of the second.
   *
   * @minItems 2
   * @maxItems 2
   */
  ratio?: [string, string];
  /**
   * By how many percent the first of two earlier measures is above the second.
   *
   * @minItems 2
   * @maxItems 2
   */
  change?: [string, string];
  /**
   * An earlier count or sum as a percentage of its own summary.
   */
  share?: string;
  /**
   * Measures the same period a year earlier, by this date that the report groups or filters by.
   */
  yearBefore?: string;
  /**
   * The entry of beside that it measures; the source by default.
   */
  of?: string;
  where?: WhereSpec;
  evidence?: NamesSpec;
  /**
   * For a sum in a larger unit.
   */
  divideBy?: 10 | 100 | 1000 | 10000;
  /**
   * Shown in the header; the field's unit by default.
   */
  unit?: string;
  /**
   * The digits shown after the point.
   */
  scale?: number;
  drill?: DrillSpec;
}
/**
 * A button or a link. Give one of detail, import, link, create, update, remove and transition.
 */
export interface ActionSpec {
  /**
   * The label; each kind of action has a default.
   */
  title?: string;
  /**
   * Opens the detail of the page's entity, named here.
   */
  detail?: string;
  /**
   * Imports a spreadsheet into the page's entity, named here.
   */
  import?: string;
  /**
   * Opens this address in a new tab. {name} is a setting of the region or a column of the row.
   */
  link?: string;
  create?: WriteSpec;
  update?: WriteSpec;
  remove?: WriteSpec;
  /**
   * Moves the row by this transition of its entity's lifecycle.
   */
  transition?: string;
  when?: WhereSpec;
  shownWhen?: WhereSpec;
  for?: NamesSpec;
  /**
   * What the user should know first. A toggle asks with it before switching off.
   */
  warning?: string;
  shows?: NamesSpec;
  /**
   * The label of a button that checks the form, shows what the rule says of it, and stores nothing.
   */
  trial?: string;
  /**
   * Also offers it for all ticked rows. A call changes all its rows or none; with "each", it reports on each row.
   */
  bulk?: true | false | 'each';
  /**
   * Taken in calls, but offered by no button.
   */
  hidden?: boolean;
  /**
   * Draws the action in red.
   */
  danger?: boolean;
  after?: AfterSpec;
}
/**
 * What a create, an update or a remove asks for and stores, and the address of its call.
 */
export interface WriteSpec {
  path?: PathSpec;
  also?: PathsSpec;
  params?: WriteParamsSpec;
  /**
   * For a create: the entity that gets the row, if it is not the page's.
   */
  entity?: string;
  /**
   * For a create that is a row action: by input, the column whose value it starts with.
   */
  carry?: {
    [k: string]: string;
  };
  /**
   * Carried inputs, other than refs, that the form shows as read-only.
   */
  locks?: string[];
  /**
   * For a create: an input that takes several values, one a line, and adds a row for each.
   */
  each?: string;
  method?: MethodSpec;
  namedBy?: NamedBySpec;
  /**
   * One of the entity's named forms.
   */
  form?: string;
  fields?: InputsSpec;
  set?: ValuesSpec;
  examples?: ExamplesSpec;
  clear?: NamesSpec;
  /**
   * A plugin's effect, run in the same transaction.
   */
  effect?: string;
}
/**
 * A project. Every command reads this file from the working folder, and its paths are relative to that folder.
 */
export interface ProjectSpec {
  /**
   * Where an editor finds this meta-schema.
   */
  $schema?: string;
  /**
   * The name of the site, shown on every screen. By default, the title in region.json.
   */
  title?: string;
  /**
   * The modules to load: built-in ones by name, others by a path such as ./billing. core is always loaded, and so is whatever a module requires.
   */
  modules?: string[];
  /**
   * The project's own folder of schemas, which is merged over all the modules. By default, the folder schemas if it exists.
   */
  schemas?: string;
  /**
   * The plugins to load besides those of the modules: built-in ones by name, others by a path such as ./rules.mjs.
   */
  plugins?: string[];
  /**
   * An IANA name, such as Europe/Berlin. By default, the zone that a module declares, or else UTC.
   */
  timeZone?: string;
  /**
   * The languages that users can choose from, the default first. By default, those that a module declares, or else en.
   */
  languages?: string[];
}
/**
 * How the site presents itself. The top-level region.json holds the defaults; regions/<code>/region.json patches them. A module may add keys, with regionKeys in its module.json.
 */
export interface RegionSpec {
  /**
   * Where an editor finds this meta-schema.
   */
  $schema?: string;
  /**
   * The name of the site.
   */
  title: string;
  /**
   * The name that other systems know the site by; the title by default.
   */
  applicationName?: string;
  codes?: RegionCodesSpec;
  domains?: NamesSpec;
  /**
   * Adds the enterprise login link to the login page.
   */
  enterpriseUrl?: string;
  /**
   * Addresses by label, at the foot of the login page.
   */
  footerLinks?: {
    [k: string]: string;
  };
  recordNumbers?: NamesSpec;
  /**
   * Everybody whose role lands on the dashboard lands on the main page instead.
   */
  loginToMain?: boolean;
  /**
   * The main page's link to the dashboard.
   */
  dashboard?: {
    /**
     * Hides the link.
     */
    hidden?: boolean;
    /**
     * Users of this level see it even so.
     */
    showLevel?: number;
  };
  /**
   * Typed values by name, which administrators can change region by region.
   */
  parameters?: {
    [k: string]: ParameterSpec;
  };
  /**
   * The addresses in QR labels, which scanned fields take. {code} stands for the code, {number} for any digits, and any other placeholder for a setting.
   */
  labelAddresses?: string[];
  settings?: ValuesSpec;
}
/**
 * Gives the project regions. A region's code has some digits for each level, and zeros for the levels below it. It does not start with a zero.
 */
export interface RegionCodesSpec {
  /**
   * How many digits each level has, widest first, such as [2, 1, 2]. There are at most 8 in all.
   *
   * @minItems 1
   */
  digits: [number, ...number[]];
  /**
   * The entity that lists the regions. Its divisionCode is a region's code, and its label the name.
   */
  entity: string;
  /**
   * What users are told of a {code} that has the wrong form.
   */
  message?: string;
  /**
   * Settings whose value is the first so many digits of the region's code.
   */
  prefixes?: {
    [k: string]: number;
  };
}
/**
 * A value that rules and conditions read.
 */
export interface ParameterSpec {
  /**
   * Its label.
   */
  title: string;
  /**
   * What it decides.
   */
  help?: string;
  /**
   * Lets a page list only some parameters.
   */
  topic?: string;
  /**
   * The type of its value.
   */
  type: 'text' | 'code' | 'integer' | 'decimal' | 'boolean' | 'month' | 'day' | 'enum';
  /**
   * For enum: a file under dictionaries/.
   */
  dictionary?: string;
  /**
   * The least number allowed.
   */
  min?: number;
  /**
   * The greatest number allowed.
   */
  max?: number;
  /**
   * For text: a regular expression that it must match. Say in the help what that means.
   */
  pattern?: string;
  /**
   * Which way is stricter, yes being higher than no. A region then cannot loosen what was set above it.
   */
  stricter?: 'higher' | 'lower';
  value: ScalarSpec;
  after?: AfterSpec;
}
/**
 * What the holders of a role may open and do.
 */
export interface RoleSpec {
  /**
   * Where an editor finds this meta-schema.
   */
  $schema?: string;
  /**
   * What users call it.
   */
  title: string;
  /**
   * The kind of caller, which selects the scope: a kind of organisation, manager, or by default ordinary, for users who have no organisation. A manager has every page and row.
   */
  kind?: string;
  /**
   * The address opened after login, if it exists and is granted.
   */
  landing?: string;
  includes?: NamesSpec;
  /**
   * Its sessions do not time out, as long as it can only read. For wall displays.
   */
  staysSignedIn?: boolean;
  /**
   * The role reads only the dropdowns of entities that its pages pick from, and those that the public may read. Use it for outsiders and unattended screens. Other roles read every dropdown within their scope.
   */
  limitsDropdowns?: boolean;
  /**
   * By Group/Page, where * stands for any group or page: true for everything on it, or the names of its actions, "export" and "reveal".
   */
  pages?: {
    [k: string]: boolean | string[];
  };
}
