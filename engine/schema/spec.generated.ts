// Generated from schemas/meta/ by `npm run generate`. Do not edit.

export type ScalarSpec = string | number | boolean;
export type NamesSpec = string[];
/**
 * Places this entry after the named one. Use it in a patch, which cannot reorder keys.
 */
export type AfterSpec = string;
/**
 * An address under /api/, or under one of the apiPrefixes of a module.
 */
export type PathSpec = string;
/**
 * Other addresses that answer the same call.
 */
export type PathsSpec = PathSpec[];
/**
 * The HTTP method of the call. The default is POST.
 */
export type MethodSpec = 'POST' | 'PUT' | 'DELETE';
/**
 * A code field by which a call may identify its rows instead of by id, such as `barcode`.
 */
export type NamedBySpec = string;
/**
 * The type of the value. A `code` is text that may look like a number, such as a barcode.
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
 * The colour in which it is shown.
 */
export type ColorSpec = 'red' | 'orange' | 'gray' | 'green' | 'blue';
/**
 * The value that a new row starts with. A date also takes "today", "now" or an offset from today such as `{ "days": 7 }`. `{ "caller": "login" }` takes the value from the user.
 */
export type DefaultSpec =
  | string
  | number
  | boolean
  | {
      /**
       * The user's account for a ref to account, their login or name for a text, or their organisation for a ref or a text.
       */
      caller?: 'account' | 'login' | 'name' | 'organisation';
      /**
       * Years from today, or the name of a parameter.
       */
      years?: number | string;
      /**
       * Months from today, or the name of a parameter.
       */
      months?: number | string;
      /**
       * Days from today, or the name of a parameter.
       */
      days?: number | string;
      /**
       * For an instant, minutes from now, or the name of a parameter.
       */
      minutes?: number | string;
    };
/**
 * The value that `qiping smoke` enters. Give one if a plugin accepts only particular values. It is either the value itself, or an object that says where to find one.
 */
export type ExampleSpec =
  | string
  | number
  | boolean
  | {
      /**
       * The field to copy the value from.
       */
      field: string;
      /**
       * Copies from any row of this entity that the caller can see. The default is the row that is being changed.
       */
      entity?: string;
      where?: WhereSpec;
    };
/**
 * A constant, or a copy of a field. As in a default, it may also be `"today"`, `"now"`, an offset from today, or something about the caller.
 */
export type AutomationValueSpec =
  | string
  | number
  | boolean
  | {
      /**
       * The field or path whose value is copied, such as `memberId.branchId`.
       */
      field?: string;
      /**
       * The user's account for a ref to account, their login or name for a text, or their organisation for a ref or a text.
       */
      caller?: 'account' | 'login' | 'name' | 'organisation';
      /**
       * Years from today, or the name of a parameter.
       */
      years?: number | string;
      /**
       * Months from today, or the name of a parameter.
       */
      months?: number | string;
      /**
       * Days from today, or the name of a parameter.
       */
      days?: number | string;
      /**
       * For an instant, minutes from now, or the name of a parameter.
       */
      minutes?: number | string;
    };
/**
 * The list page whose columns show the rows behind a count, such as `Lending/Loans`. Within the same group, the page's name is enough.
 */
export type DrillSpec = string;

/**
 * Fixed parameters that distinguish several writes at one path. A call sends them in its address or its body.
 */
export interface WriteParamsSpec {
  [k: string]: ScalarSpec;
}
/**
 * A value for each named field.
 */
export interface ValuesSpec {
  [k: string]: ScalarSpec;
}
/**
 * A condition, such as `{ "state": "open", "fee": { "gte": 5 } }`. All its keys must hold. Each key is a field, or a path such as `memberId.name`. Its value is one value, a list of allowed values, or an object with `gt`, `gte`, `lt`, `lte`, `not`, `isNull` or `isCaller`. An instant may be `"now"`. A date may be `"today"`, or an offset from today such as `{ "months": 3 }`. `{ "field": "dueOn" }` compares with another field.
 */
export interface WhereSpec {
  /**
   * The name of one of the entity's `rules`, or a list of names, which must hold.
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
   * A list of conditions, of which at least one must hold.
   */
  any?: {
    [k: string]: unknown;
  };
  /**
   * A list of conditions, which must all hold.
   */
  all?: {
    [k: string]: unknown;
  };
  /**
   * The name of a boolean parameter, which must be on for the reader.
   */
  whenOn?: {
    [k: string]: unknown;
  };
  /**
   * For each named field of type `many`, a condition that at least one of its rows must meet. For example, `{ "loans": { "state": "open" } }`.
   */
  exists?: {
    [k: string]: unknown;
  };
  [k: string]: unknown;
}
/**
 * Presets the value to the caller's own organisation, or for a code to their region. For each kind of caller, `"default"` lets them change it and `"locked"` does not.
 */
export interface OwnSpec {
  [k: string]: 'default' | 'locked';
}
/**
 * The order of the rows until the user picks another. The default is newest first.
 */
export interface SortSpec {
  /**
   * The field to sort by.
   */
  field: string;
  /**
   * The direction. The default is ascending.
   */
  order?: 'asc' | 'desc';
}
/**
 * The address at which the rows are read. Without a `path`, the default address is used.
 */
export interface EndpointSpec {
  path?: PathSpec;
  also?: PathsSpec;
  /**
   * Fixed parameters that distinguish several pages or lists at one path.
   */
  params?: {
    [k: string]: ScalarSpec;
  };
  /**
   * At a shared path, this endpoint answers the calls that send none of the fixed parameters.
   */
  default?: boolean;
  /**
   * The HTTP method with which the back end is called. The default is GET. Only for a page that `--upstream` answers.
   */
  method?: 'GET' | 'POST';
  accepts?: NamesSpec;
}
/**
 * The columns by name, in display order.
 */
export interface ColumnsSpec {
  [k: string]: ColumnSpec;
}
/**
 * One column of a list, a report or a detail. Any key that it leaves out comes from its field.
 */
export interface ColumnSpec {
  /**
   * The field that it shows. The default is the field with the column's name.
   */
  field?: string;
  /**
   * The header. The default is the field's title.
   */
  title?: string;
  /**
   * The unit shown in the header. The default is the field's unit.
   */
  unit?: string;
  /**
   * The width, in pixels.
   */
  width?: number;
  /**
   * If false, the value is sent but is not shown on the screen or exported.
   */
  display?: boolean;
  /**
   * Whether the user may sort by it.
   */
  sortable?: boolean;
  /**
   * Shows only the month or the day of a date or an instant.
   */
  format?: 'month' | 'day';
  /**
   * Shows zero as an empty cell.
   */
  blankZero?: boolean;
  /**
   * In a report with `tabs`, shows the column only on this tab.
   */
  tab?: string;
  /**
   * In a report, another name for the column, which a link can give as `summaryColKey`.
   */
  key?: string;
  /**
   * Draws a boolean as a switch that runs this row action. The action must update the same field.
   */
  toggle?: string;
  /**
   * A plugin's component that draws the value, written as plugin/cell. An export has the plain value.
   */
  cell?: string;
  /**
   * A header above this column. Neighbouring columns with the same `group` share it.
   */
  group?: string;
  /**
   * Continues a long text on further lines. By default it is cut short, and shown whole in a tooltip.
   */
  wrap?: boolean;
  /**
   * In a detail, hides the entry when it has no value.
   */
  hideEmpty?: boolean;
  type?: FieldTypeSpec;
  /**
   * The dictionary that labels an enum. Only for a page with no `source`.
   */
  dictionary?: string;
  /**
   * Marks a personal detail, which is sent masked. Only for a page that `--upstream` answers.
   */
  personal?: 'name' | 'phone' | 'identity' | 'address' | 'secret';
  visibleTo?: NamesSpec;
  after?: AfterSpec;
}
/**
 * The filters by parameter name, in display order.
 */
export interface FiltersSpec {
  [k: string]: FilterSpec;
}
/**
 * A parameter that narrows the rows, with its input in the search form.
 */
export interface FilterSpec {
  /**
   * The field that it filters. The default is the field with the filter's name.
   */
  field?: string;
  /**
   * How the value is compared. The default is `eq`. A `range` called Price reads the parameters PriceStart and PriceEnd, and includes both ends. `under` matches rows at or below a node of a tree.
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
   * The label. The default is the field's title.
   */
  title?: string;
  /**
   * The text shown while the input is empty.
   */
  placeholder?: string;
  /**
   * For a range, a further parameter with which a link can give both ends, as in `due=2026-01-01,2026-03-31`.
   */
  pair?: string;
  /**
   * Characters that are removed from what the user types, such as the hyphens in an ISBN.
   */
  ignores?: string;
  /**
   * Whether a date is picked by month or by day.
   */
  format?: 'month' | 'day';
  /**
   * Lets the user pick several nodes for `under`.
   */
  multiple?: boolean;
  /**
   * Searches as soon as a value is picked, and presets that value in new rows. Use it for a filter that chooses what the page's actions apply to.
   */
  immediate?: boolean;
  /**
   * Shows the filter only in the advanced query dialog, and not in the filter bar.
   */
  advanced?: boolean;
  /**
   * Accepts the parameter in calls and links, but shows no input for it.
   */
  hidden?: boolean;
  shownTo?: NamesSpec;
  /**
   * The value that the search form starts with.
   */
  default?: string | number | boolean;
  /**
   * For a range of dates, the first day that the search form starts with, as an offset from today. For example, `{ "days": -30 }`.
   */
  since?: {
    /**
     * Years from today. A negative number is in the past.
     */
    years?: number;
    /**
     * Months from today. A negative number is in the past.
     */
    months?: number;
    /**
     * Days from today. A negative number is in the past.
     */
    days?: number;
  };
  own?: OwnSpec;
  /**
   * The source of its options: an entity such as `book`, or one of its dropdowns such as `book/available`. For a text field they are only suggestions.
   */
  dropdown?: string;
  dependsOn?: NamesSpec;
  disabledBy?: NamesSpec;
  /**
   * Gives the filter another label, and a text input instead of its dropdown, while other filters have certain values.
   */
  variants?: {
    [k: string]: FilterVariantSpec;
  };
  after?: AfterSpec;
}
/**
 * How a filter looks while other filters have certain values.
 */
export interface FilterVariantSpec {
  when: ValuesSpec;
  /**
   * The filter's label while they have those values.
   */
  title: string;
}
/**
 * For each named input, the example that `qiping smoke` enters in this form. It replaces the field's own example.
 */
export interface ExamplesSpec {
  [k: string]: ExampleSpec;
}
/**
 * A form. It lists its fields by name, in display order.
 */
export interface InputsSpec {
  [k: string]: InputSpec;
}
/**
 * One field of a form.
 */
export interface InputSpec {
  /**
   * The label. The default is the field's title.
   */
  title?: string;
  when?: ValuesSpec;
  dependsOn?: NamesSpec;
  /**
   * A plugin's component that edits the value, written as plugin/input.
   */
  input?: string;
  also?: NamesSpec;
  /**
   * Makes the input required in this form, although the entity's field is optional. A required table needs a line.
   */
  required?: boolean;
  default?: DefaultSpec;
  /**
   * Begins a section with this heading.
   */
  section?: string;
  /**
   * Begins a step with this title. A form with steps shows one at a time.
   */
  step?: string;
  fields?: InputsSpec;
  /**
   * For an `owned` many, the column that a scanned code fills in a new line. The default is the first column, if that is a ref or a code. False turns scanning off.
   */
  scan?: string | false;
  /**
   * For an `owned` many, false means that no line can be added in this form.
   */
  add?: boolean;
  /**
   * For an `owned` many, false means that no line can be removed in this form.
   */
  remove?: boolean;
  after?: AfterSpec;
}
/**
 * A dashboard, in the folder dashboards/. Users get the one called default, unless their region chooses another. A page of the kind `dashboard` puts one in the menu.
 */
export interface DashboardSpec {
  /**
   * Where an editor finds this meta-schema.
   */
  $schema?: string;
  /**
   * The heading above the grid.
   */
  title: string;
  /**
   * Reloads the figures at this interval, in seconds.
   */
  refresh?: number;
  /**
   * The buttons beside the title, by name.
   */
  links?: {
    [k: string]: ShortcutSpec;
  };
  /**
   * The panels by name, in display order. A user sees only those whose page they may open.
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
   * The address that it opens, on this site.
   */
  to: string;
  /**
   * Shows the button only to users who may open this page.
   */
  page?: string;
  for?: NamesSpec;
  after?: AfterSpec;
}
/**
 * One box of the grid. It shows a page's figures, its chart or its first rows, or else the user's waiting work.
 */
export interface PanelSpec {
  /**
   * The heading. The default is the page's title.
   */
  title?: string;
  /**
   * The width, in twelfths of the grid. The default is 6.
   */
  width?: number;
  /**
   * Shows the work that waits for the user, instead of a page.
   */
  waiting?: boolean;
  /**
   * The report or list that supplies its figures, such as `Lending/Overdue`.
   */
  page?: string;
  filters?: ValuesSpec;
  /**
   * Sets the page's first date range to the current day, month or year, up to today.
   */
  period?: 'day' | 'month' | 'year';
  sort?: SortSpec;
  /**
   * The columns of the report's summary to show as cards, each with its label.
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
   * The number of rows that `columns` shows. The default is 6.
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
   * The items by name, in display order.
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
   * The value that is stored and sent. The default is the item's name.
   */
  value?: string | number;
  /**
   * The label.
   */
  title: string;
  color?: ColorSpec;
  aliases?: NamesSpec;
  /**
   * If false, pickers leave the item out. Stored rows still show its label.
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
   * A file under traits/, or a list of them, whose keys this entity takes. They are merged in order, and this file last.
   */
  extends?: string | string[];
  /**
   * The entity's name on screens.
   */
  title: string;
  /**
   * The table's name. Core's tables are in a PostgreSQL schema of their own, and are named like qiping.account.
   */
  table?: string;
  /**
   * The name of a plugin's store, which reads and saves the rows instead of a table.
   */
  store?: string;
  /**
   * Only the server's code adds rows, as for a log. No action may write them.
   */
  appendOnly?: boolean;
  /**
   * The field that names a row in dropdowns and dialogs. The default is the first field.
   */
  label?: string;
  /**
   * A text field that holds a row's other names, separated by commas. An import finds the row by any of them.
   */
  otherNames?: string;
  /**
   * The ref to a row's parent. It makes the entity a tree.
   */
  parent?: string;
  /**
   * Which rows each kind of caller sees, such as `{ "branch": "branchId", "ordinary": "all" }`. A value is "all", a path that must lead to the caller's organisation, or a list of paths of which one must. A path to a field with the stamp `createLogin` gives callers the rows that they created, and a path to a ref to `account` the rows that are assigned to them. `signedIn` stands for every kind but `public`. A kind that is not named sees no row. Only the entity of an `owned` many may leave it out, and then has its parent's. A key may also be a role, as in `"courier": "courierId"`, whose users then see only those of their kind's rows.
   */
  scope?: {
    [k: string]: string | string[];
  };
  /**
   * The fields, by name.
   */
  fields: {
    [k: string]: FieldSpec;
  };
  /**
   * Conditions with a name. Another condition uses one as `{ "rule": "overdue" }`.
   */
  rules?: {
    [k: string]: WhereSpec;
  };
  /**
   * Rules by name that a row must keep after every write, whether from a form, a transition, an import or a plugin.
   */
  validate?: {
    [k: string]: ValidationSpec;
  };
  /**
   * Rejects duplicates. Two rows with the same values in these fields are the same thing, so the second is not saved.
   */
  identity?: {
    fields: NamesSpec;
    where?: WhereSpec;
    /**
     * The error message for a duplicate.
     */
    otherwise?: string;
    /**
     * The name of a plugin's identity rule, which can choose other fields to compare for a write.
     */
    rule?: string;
  };
  /**
   * Stops some callers from changing some fields on some rows.
   */
  locks?: {
    [k: string]: LockSpec;
  };
  /**
   * Hides some rows, or some fields of them, from some callers. Each entry has a name of your choice.
   */
  withheld?: {
    [k: string]: WithholdingSpec;
  };
  /**
   * Forms by name, which several actions can share.
   */
  forms?: {
    [k: string]: InputsSpec;
  };
  /**
   * The name of a plugin's save rule. It validates and completes every row that is added, changed or imported.
   */
  onSave?: string;
  /**
   * The name of a plugin's effect, which runs after rows are added, changed or imported. A list of effects runs in order.
   */
  afterSave?: string | string[];
  retired?: WhereSpec;
  /**
   * The rows that are finished, such as discarded books. They are those with one of these values in a field. A report leaves them out unless it asks for them.
   */
  closed?: {
    /**
     * A stored field, such as the status.
     */
    field: string;
    /**
     * The values of that field that mark a row as closed.
     */
    values: (string | number | boolean)[];
  };
  lifecycle?: LifecycleSpec;
  /**
   * Further lifecycles, by name. Each keeps its state in a field of its own.
   */
  lifecycles?: {
    [k: string]: LifecycleSpec;
  };
  /**
   * What happens by itself when a row is written, or on a schedule, by name.
   */
  automations?: {
    [k: string]: AutomationSpec;
  };
  rollup?: RollupSpec;
  /**
   * Further roll-ups, by name. A query uses the first that can answer it, starting with `rollup`.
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
     * Other words that a header may use for a word in the fields' titles and aliases. For example, `{ "Price": ["Cost"] }`.
     */
    synonyms?: {
      [k: string]: NamesSpec;
    };
    neutralWords?: NamesSpec;
  };
  /**
   * Prepares a very large table for partitions and shards. Both fields become part of its primary key, and it gets no foreign keys.
   */
  partition?: {
    /**
     * The instant by which the table is partitioned.
     */
    by: string;
    /**
     * The ref by which the table can be sharded.
     */
    shard: string;
  };
  /**
   * Lists of options, by name. A ref to this entity uses the first by default.
   */
  dropdowns?: {
    [k: string]: DropdownSpec;
  };
  detail?: DetailSpec;
  /**
   * Printable documents, by name.
   */
  documents?: {
    [k: string]: DocumentSpec;
  };
}
/**
 * One value of a row. It is stored, read from a related row, or computed.
 */
export interface FieldSpec {
  /**
   * The label on screens and in spreadsheets.
   */
  title: string;
  /**
   * A hint shown in forms and in the import template.
   */
  help?: string;
  type?: FieldTypeSpec;
  /**
   * Reads the value from a related row, as in `memberId.name`. A path through a `many` has several values, so the field can then only be filtered. With a list of paths, the first that has a value is used.
   *
   * @minItems 1
   */
  from?: string | [string, ...string[]];
  /**
   * Computes the value as a spreadsheet would, as in `round(price * quantity, 2)` or `sum(lines.amount)`. The type follows from the formula.
   */
  formula?: string;
  /**
   * For a formula over a `many`, shows the value even to a reader who may not see all of those rows. Otherwise it is empty for that reader.
   */
  ignoreScope?: boolean;
  /**
   * Computes the value from conditions. The first case that holds gives the value.
   */
  cases?: {
    [k: string]: CaseSpec;
  };
  /**
   * Counts the rows of the named field of type `many`, such as `loans`.
   */
  count?: string;
  /**
   * The latest date among the rows of a `many`, as a path such as `loans.lentOn`. A path to `id` gives a ref to the row that was added last.
   */
  latest?: string;
  /**
   * The time from one day or instant to another, such as `["dueOn", "today"]`. The field's `unit` is s, min, h or d.
   *
   * @minItems 2
   * @maxItems 2
   */
  between?: [string, string];
  /**
   * For a `ref` or a `many`, the other entity.
   */
  entity?: string;
  /**
   * For a `many`, the other entity's ref to this one. With `match`, the name of the matched field in the other entity, if it differs.
   */
  by?: string;
  /**
   * For a `many`, makes its rows the lines of this row. A form edits them as a table, and they follow this row's scope, locks and deletion.
   */
  owned?: boolean;
  /**
   * Makes a ref with no column. It joins on this field, which both rows have. The field must be unique in the other entity.
   */
  match?: string;
  /**
   * For `enum`, `flags` and `tags`, the name of a file under dictionaries/.
   */
  dictionary?: string;
  /**
   * The source of a form's options: an entity such as `book`, or one of its dropdowns such as `book/available`. For a text field they are only suggestions.
   */
  dropdown?: string;
  /**
   * The unit shown in headers, such as kg.
   */
  unit?: string;
  /**
   * For a decimal, the number of digits after the point. The default is 2. A formula is rounded to it.
   */
  scale?: number;
  /**
   * For a decimal, the number of digits before the point. The default is 9. If `digits` and `scale` add up to more than 15, the value is a string in JSON.
   */
  digits?: number;
  /**
   * For a decimal, shows all the digits of its scale, as in 3.50.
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
   * The greatest number of characters. The default is 200 for text, and 64 for a code.
   */
  maxLength?: number;
  /**
   * The field cannot be empty.
   */
  required?: boolean;
  requiredWhen?: WhereSpec;
  /**
   * For text and codes, a regular expression that the value must match, such as `^[0-9]{6}$`. It can have no lookaround and no backreference.
   */
  pattern?: string;
  /**
   * The error message for a value that does not match `pattern`. The default shows the field's `example`.
   */
  patternMessage?: string;
  /**
   * Numbers new rows in this format, such as `PO{yyyy}-{0000}`. The zeros are the counter, which starts again whenever `{yyyy}`, `{yy}`, `{mm}` or `{dd}` changes. The field is unique and fixed.
   */
  sequence?: string;
  /**
   * The entity's save rule fills the field when it is left empty. So users need not enter it, even if it is required.
   */
  derived?: boolean;
  default?: DefaultSpec;
  example?: ExampleSpec;
  /**
   * No two rows may have the same value.
   */
  unique?: boolean;
  /**
   * For text and codes, treats the letters A to Z and a to z as the same. Each value is still stored as it was typed.
   */
  ignoreCase?: boolean;
  /**
   * For a code, also accepts the address in a QR label, and takes the code from it. `labelAddresses` in region.json lists the forms of address.
   */
  scanned?: boolean;
  /**
   * True adds an index for look-ups and sorting. "search" adds one for `contains` filters.
   */
  index?: true | 'search';
  /**
   * Imports and default forms leave the field out. Only rules, and actions that name it, can write it.
   */
  readOnly?: boolean;
  /**
   * True means that the value cannot change once the row exists. The name of one of the entity's `rules` fixes it only on the rows that meet that rule.
   */
  fixed?: boolean | string;
  own?: OwnSpec;
  /**
   * The server fills the field with the time, or with the user's name, login, organisation or region code. It does so when the row is created, or whenever it is written.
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
   * For a ref, an entity whose rows list the allowed combinations of this ref with others, under the same field names. When a name in an imported file fits several rows, the import picks the one that forms an allowed combination.
   */
  combinations?: string;
  /**
   * A computed field that pages show instead of this one. An import reads that field's column as this field.
   */
  shownAs?: string;
  /**
   * The name of a plugin's issuer, which can generate values for an imported file that has none.
   */
  issue?: string;
  /**
   * The name of a plugin's check, which normalizes and validates a typed value.
   */
  check?: string;
  suggests?: NamesSpec;
  /**
   * For a tree, the items that its form asks for, grouped by heading.
   */
  outline?: {
    [k: string]: string[];
  };
  answers?: NamesSpec;
  /**
   * For `file` and `files`, accepts PDF files as well as pictures.
   */
  documents?: boolean;
  /**
   * For a ref, adds a row to the other entity when the given name is not found there.
   */
  addMissing?: {
    set?: ValuesSpec;
    /**
     * Looks the name up among all rows, so that no duplicate is added. This lets the caller refer to rows outside their scope.
     */
    matchAll?: boolean;
    /**
     * The entity's save rule decides which row a name means, or that it is a new one. Use it where two rows may share a name.
     */
    matchedByRule?: boolean;
    copy?: NamesSpec;
  };
  /**
   * Callers who are not signed in may see the field.
   */
  public?: boolean;
  visibleTo?: NamesSpec;
  /**
   * Marks a personal detail, which is sent masked. "whole" masks all of it. A "secret" can never be revealed either.
   */
  personal?: 'name' | 'phone' | 'identity' | 'address' | 'whole' | 'secret';
  /**
   * Stores the value encrypted, with a key that is kept outside the database. Code reads it with the runtime's keyring.
   */
  encrypted?: boolean;
  /**
   * The values are texts in the locale files, and are sent in the reader's language.
   */
  translated?: boolean;
  /**
   * Forms give the text an input of several lines.
   */
  multiline?: boolean;
  /**
   * The default width of its column, in pixels.
   */
  width?: number;
  /**
   * Whether its columns are sortable by default.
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
 * A rule that rows must keep.
 */
export interface ValidationSpec {
  require: WhereSpec;
  when?: WhereSpec;
  /**
   * The error message. It can show stored fields of the row, as in `{orderedOn}`.
   */
  message: string;
  /**
   * The input at which the message is shown. The default is the first field in `require`.
   */
  field?: string;
  /**
   * A "warning" asks the user to confirm, and does not refuse the row. The default is "error".
   */
  severity?: 'error' | 'warning';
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
   * The error message. It should tell the user what to do instead.
   */
  reason: string;
}
/**
 * Hides rows, or some of their fields, from the public or from other callers.
 */
export interface WithholdingSpec {
  when?: WhereSpec;
  fields?: NamesSpec;
  /**
   * Applies the entry to these kinds of caller instead of the public, on the rows where the path does not lead to their own organisation. For example, `{ "branch": "branchId" }`.
   */
  outside?: {
    [k: string]: string;
  };
}
/**
 * The states of a row, and the transitions between them.
 */
export interface LifecycleSpec {
  /**
   * The enum field that holds the state. A new row starts at that field's default.
   */
  field: string;
  /**
   * Lets forms, imports and updates write the state too. Otherwise only transitions can.
   */
  alsoEditable?: boolean;
  /**
   * The transitions, by name.
   */
  transitions: {
    [k: string]: TransitionSpec;
  };
}
/**
 * A change of state, such as returning a loan.
 */
export interface TransitionSpec {
  /**
   * The label of the actions that run it.
   */
  title: string;
  /**
   * The states in which it is allowed.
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
   * Allows the transition to move the row out of the caller's own scope, as when it is handed to another branch.
   */
  leavesScope?: boolean;
  /**
   * The kinds of caller or roles that may run it, besides the system manager.
   */
  by: {
    [k: string]: PartySpec;
  };
  notBy?: NamesSpec;
  when?: WhereSpec;
  /**
   * The error message for a row that does not meet `when`.
   */
  otherwise?: string;
  /**
   * The name of one of the entity's `forms`, which the user fills in.
   */
  form?: string;
  fields?: InputsSpec;
  examples?: ExamplesSpec;
  /**
   * The form starts with the row's values. Otherwise it starts empty.
   */
  prefilled?: boolean;
  clear?: NamesSpec;
  /**
   * The fields that it fills with the time, or with the user's name, login or organisation. For example, `{ "returnedAt": "time" }`.
   */
  stamps?: {
    [k: string]: 'time' | 'user' | 'login' | 'unit';
  };
  /**
   * The name of a plugin's effect, which runs in the same transaction.
   */
  effect?: string;
  /**
   * A warning that the user sees before confirming.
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
 * The rows on which one kind of caller or role may run a transition. `{}` allows every row in the caller's scope.
 */
export interface PartySpec {
  /**
   * A path that must lead to the caller's organisation. Use it where the entity's scope is wider.
   */
  scope?: string;
  when?: WhereSpec;
  /**
   * The error message for other rows.
   */
  otherwise?: string;
}
/**
 * Something that happens by itself when a row is written, or on a schedule. It needs at least one of `set`, `clear`, `create`, `notify` and `webhook`.
 */
export interface AutomationSpec {
  /**
   * Its name in the log and in error messages. The default is its key.
   */
  title?: string;
  /**
   * When it runs: `"create"`, `"update"`, the name of a transition, a list of these, or `{ "schedule": "0 7 * * *" }`.
   *
   * @minItems 1
   */
  on:
    | string
    | [string, ...string[]]
    | {
        /**
         * A cron expression, in the project's time zone.
         */
        schedule: string;
      };
  changed?: NamesSpec;
  when?: WhereSpec;
  /**
   * It does not run again for a row until the row has stopped meeting `when`.
   */
  once?: boolean;
  /**
   * A field of type `many`. `set`, `clear` and `create` then run for each of its rows, and their paths start at that row.
   */
  forEach?: string;
  where?: WhereSpec;
  set?: AutomationValuesSpec;
  clear?: NamesSpec;
  create?: AutomationCreateSpec;
  notify?: NotifySpec;
  webhook?: WebhookSpec;
}
export interface AutomationValuesSpec {
  [k: string]: AutomationValueSpec;
}
/**
 * Adds a row to an entity.
 */
export interface AutomationCreateSpec {
  /**
   * The entity of the new row.
   */
  entity: string;
  values: AutomationValuesSpec;
}
/**
 * Puts a notice into users' inboxes. It reaches only those who may see its row on one of their pages.
 */
export interface NotifySpec {
  roles?: NamesSpec;
  to?: NamesSpec;
  /**
   * The text, with placeholders such as `{number}` or `{memberId.name}`.
   */
  message: string;
  /**
   * Also mails the notice to each recipient whose account has an address.
   */
  mail?: boolean;
}
/**
 * Posts signed JSON about the row to another system.
 */
export interface WebhookSpec {
  /**
   * The webhook's name. The operator gives it an address and a secret, as in `QIPING_WEBHOOK_SMS_URL`.
   */
  to: string;
  /**
   * A text to send, with placeholders such as `{number}`.
   */
  message?: string;
  fields?: NamesSpec;
  reveal?: NamesSpec;
}
/**
 * A table of ready counts and sums, which triggers keep up to date. With a `time`, they are kept by day and by month. A count or a report that needs no other field reads it instead of the rows.
 */
export interface RollupSpec {
  /**
   * The instant or day under which a row is counted.
   */
  time?: string;
  /**
   * Keeps the last `time` of each value of this ref or code, instead of totals by day. That answers questions such as which books have been lent since March.
   */
  lastOf?: string;
  by: NamesSpec;
  filled?: NamesSpec;
  sums?: NamesSpec;
}
/**
 * The options for a ref or a filter. They are the entity's rows in the caller's scope.
 */
export interface DropdownSpec {
  endpoint?: EndpointSpec;
  grant?: NamesSpec;
  /**
   * Only callers who have a page that picks from it may read it, and only a page of options at a time. A ref picks from it only if the ref names it, or if it is called `default`.
   */
  needsPage?: boolean;
  /**
   * The text or code that names an option. The default is the entity's `label`.
   */
  label?: string;
  search?: NamesSpec;
  where?: WhereSpec;
  /**
   * The field whose value an option has, instead of the row's id. A form then accepts only those values.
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
   * The dialog's title, which is shown before the row's label.
   */
  title: string;
  endpoint?: EndpointSpec;
  /**
   * The tabs by name, in display order.
   */
  tabs: {
    [k: string]: TabSpec;
  };
}
/**
 * One tab of a detail. It shows the row itself, its related rows, or a timeline.
 */
export interface TabSpec {
  /**
   * The tab's label.
   */
  title: string;
  /**
   * A field of type `many`, whose rows the tab shows. Without it, the tab shows the row itself.
   */
  list?: string;
  /**
   * How a `list` is shown: as a table, one record at a time, or as images. The default is a table.
   */
  layout?: 'table' | 'record' | 'images';
  /**
   * For a `list`, hides the tab when this column of the row itself is empty.
   */
  shownWith?: string;
  /**
   * Shows events instead of columns. It lists the kinds of event by name, and the tab shows them together, newest first.
   */
  timeline?: {
    [k: string]: EventSpec;
  };
  where?: WhereSpec;
  columns?: ColumnsSpec;
  sort?: SortSpec;
  endpoint?: EndpointSpec;
  /**
   * Parameters that may identify the row instead of Id. Each names a unique field, as in `{ "Barcode": "barcode" }`.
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
   * The label that says what happened.
   */
  title: string;
  /**
   * A field of type `many`. Each of its rows is an event. Without it, the row itself is the event.
   */
  list?: string;
  /**
   * The instant or day of the event.
   */
  time: string;
  color?: ColorSpec;
  where?: WhereSpec;
  columns: ColumnsSpec;
}
/**
 * A template that prints on A4 and saves as a Word file. A row action opens it with `document`.
 */
export interface DocumentSpec {
  /**
   * The name of the browser's tab and of the saved file. A {placeholder} is a field of the row.
   */
  title: string;
  issuedOn?: NamesSpec;
  /**
   * The blocks by name, from top to bottom.
   */
  blocks: {
    [k: string]: DocumentBlockSpec;
  };
}
/**
 * One part of a document. Give exactly one of `heading`, `text`, `fields`, `lines`, `totals`, `qr` and `signatures`.
 */
export interface DocumentBlockSpec {
  /**
   * A heading. A {placeholder} is a field of the row, or a path such as {customerId.name}.
   */
  heading?: string;
  /**
   * For a `heading`, 1 is the centred title, 2 a centred subtitle and 3 a section's heading. The default is 3.
   */
  level?: 1 | 2 | 3;
  /**
   * A paragraph, with {placeholders} as in a heading.
   */
  text?: string;
  /**
   * For a `text`, its alignment. The default is left.
   */
  align?: 'left' | 'center' | 'right';
  /**
   * Values of the row, as a ruled table with two in each line.
   */
  fields?: {
    [k: string]: DocumentColumnSpec;
  };
  /**
   * A field of type `many`, whose rows are shown as a table.
   */
  lines?: string;
  /**
   * For `lines`, the table's columns. `ordinalNum` numbers the lines.
   */
  columns?: {
    [k: string]: DocumentColumnSpec;
  };
  where?: WhereSpec;
  sort?: SortSpec;
  /**
   * Values of the row, such as sums of its lines, in bold at the right.
   */
  totals?: {
    [k: string]: DocumentColumnSpec;
  };
  /**
   * The content of a QR code, with {placeholders}. One that starts with / is an address on this server.
   */
  qr?: string;
  /**
   * For a `qr`, the text under it, with {placeholders}.
   */
  caption?: string;
  /**
   * The signatures by name, side by side.
   */
  signatures?: {
    [k: string]: SignatureSpec;
  };
  when?: WhereSpec;
  after?: AfterSpec;
}
/**
 * One value in a document.
 */
export interface DocumentColumnSpec {
  /**
   * The field, or a path such as `customerId.name`. The default is the entry's own name.
   */
  field?: string;
  /**
   * The label. The default is the field's title.
   */
  title?: string;
  /**
   * Shows only the month or the day of a date.
   */
  format?: 'month' | 'day';
  /**
   * Leaves the value out if it is empty, or a column if it is empty in every line.
   */
  hideEmpty?: boolean;
  /**
   * Among `fields`, gives the value a line to itself.
   */
  wide?: boolean;
  after?: AfterSpec;
}
/**
 * A line to sign on, or a stored picture of a signature.
 */
export interface SignatureSpec {
  /**
   * Who signs, such as Customer.
   */
  title: string;
  /**
   * A field of type `file`, or a path to one. While it is empty, the line is left blank.
   */
  picture?: string;
  /**
   * The text under the title, with {placeholders} such as the signer's name.
   */
  caption?: string;
  after?: AfterSpec;
}
/**
 * The translations of one language. Each key is a source text, or its English translation. A translation must keep the {placeholders} of its text.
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
   * The groups in display order, each named after a folder under pages/. A folder that is not listed is shown under its own name.
   */
  groups: {
    [k: string]: GroupSpec;
  };
  /**
   * The sections by name, in display order. A page with no `section` goes in the last one.
   */
  sections: {
    [k: string]: SectionSpec;
  };
}
/**
 * A group is the menu's first level. It holds the pages of one folder.
 */
export interface GroupSpec {
  /**
   * The group's label.
   */
  title: string;
  /**
   * Gives the group a tile with this icon on the main page. If no group has one, every group gets a plain tile.
   */
  tile?: 'fire' | 'factory' | 'car' | 'truck' | 'chart' | 'shield' | 'form';
  /**
   * Puts the group after all groups without this key, even those of later modules.
   */
  last?: boolean;
  after?: AfterSpec;
}
/**
 * A section is the menu's second level. It holds the pages whose `section` names it.
 */
export interface SectionSpec {
  /**
   * The section's label.
   */
  title: string;
  after?: AfterSpec;
}
/**
 * A module's manifest. It is optional for a folder that requires nothing.
 */
export interface ModuleSpec {
  /**
   * Where an editor finds this meta-schema.
   */
  $schema?: string;
  /**
   * The module's name on the Features page. The default is its folder's name.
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
 * Says how to call the `--upstream` back end under this prefix. Write `{}` if there is no such back end.
 */
export interface ApiPrefixSpec {
  /**
   * The back end may wrap its replies as `{ code, message, data }`, with the rows under `list`, `records`, `rows` or `content`.
   */
  envelope?: boolean;
  commaLists?: NamesSpec;
}
/**
 * The JSON Schema of the key's value. It may also use the keywords below. The last three apply to a string at any depth.
 */
export interface RegionKeySpec {
  /**
   * Everybody may read the value at /api/site, and a host's field of the same name overrides it. Without this keyword, the value stays on the server.
   */
  public?: boolean;
  /**
   * The value names the dashboard that the region shows instead of the default one.
   */
  choosesDashboard?: boolean;
  /**
   * The value is shown to users, so it needs translations.
   */
  translated?: boolean;
  /**
   * The value must be an item of this dictionary.
   */
  dictionary?: string;
  /**
   * The value must name a group of the menu.
   */
  menuGroup?: boolean;
  [k: string]: unknown;
}
/**
 * A kind of organisation that users work for, such as a branch. Scopes and roles refer to it by the file's name.
 */
export interface OrganisationSpec {
  /**
   * Where an editor finds this meta-schema.
   */
  $schema?: string;
  /**
   * The label of this user type in forms and lists.
   */
  title: string;
  /**
   * The entity whose rows are the organisations. Its `label` field gives their names.
   */
  entity: string;
  /**
   * Users also see the rows of every organisation below their own. The entity needs a `parent`.
   */
  tree?: boolean;
  /**
   * A user sees the rows of their organisation's region and of the regions below it. Scope paths then end in a region's code.
   */
  byRegion?: boolean;
  /**
   * The name of the account's ref to the organisation. The default is the kind followed by Id, such as `branchId`.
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
   * A file under templates/, or a list of them, whose keys this page takes. They are merged in order, and this file last.
   */
  extends?: string | string[];
  /**
   * The kind of page, which decides how it is drawn.
   */
  kind: 'list' | 'report' | 'dashboard' | 'plugin';
  /**
   * For the kind `dashboard`, the name of the file under dashboards/ that the page shows. Such a page has no `source` and no `columns`.
   */
  dashboard?: string;
  /**
   * For the kind `plugin`, the plugin's screen that draws the page, written as plugin/screen.
   */
  screen?: string;
  /**
   * The page's name in the menu, above the table, and in an export's file name.
   */
  title: string;
  /**
   * What the page is for, in a sentence.
   */
  description?: string;
  /**
   * The menu's second level. It names one of the `sections` in menu.json.
   */
  section?: string;
  /**
   * The page's place in its section. Lower numbers come first. Pages without one come last, sorted by name.
   */
  order?: number;
  /**
   * If false, the page is off until an administrator switches it on.
   */
  enabled?: boolean;
  /**
   * Nobody can switch the page off. Use it for pages that are needed to undo or audit such changes. Only users who have the page can change its columns.
   */
  essential?: boolean;
  /**
   * If false, the designer cannot change the page. Use it for a report whose measures a plugin reads by name.
   */
  designable?: boolean;
  /**
   * The page may have no rows. `qiping smoke` then skips it instead of failing.
   */
  mayBeEmpty?: boolean;
  /**
   * Every role has the page and all its actions. No administrator can take it away.
   */
  everybody?: boolean;
  /**
   * A role gets the page only by its full name, and never through a *.
   */
  guarded?: boolean;
  /**
   * A boolean field that must be true for the caller's organisation. The caller's role must also have the page.
   */
  needs?: string;
  /**
   * Counts waiting work in the menu and the top bar. For each named row action, a condition says which of the rows that offer it are waiting for the caller.
   */
  waiting?: {
    [k: string]: WhereSpec;
  };
  /**
   * Shows each row under its parent. The entity needs a `parent`.
   */
  tree?: boolean;
  /**
   * An address, such as /Lookup, at which the page opens without signing in. Everybody sees there only what the public may see.
   */
  public?: string;
  endpoint?: EndpointSpec;
  /**
   * Where the page's rows come from. Without it, a plugin must answer the `endpoint`.
   */
  source?: {
    /**
     * The name of a file under entities/.
     */
    entity: string;
    where?: WhereSpec;
    /**
     * True shows only the entity's retired rows. "too" shows them along with the others.
     */
    retired?: true | false | 'too';
    /**
     * If false, the entity's closed rows are left out, unless the page tests, filters or groups by their field. False is the default for a report.
     */
    closed?: boolean;
    within?: WithinSpec;
    groupBy?: NamesSpec;
    /**
     * In a report, the period that makes one row, for each date field in `groupBy`. For example, `{ "lentOn": "month" }`. An hour means that hour on any day, and a week is an ISO week, from Monday to Sunday.
     */
    buckets?: {
      [k: string]: 'hour' | 'day' | 'week' | 'month' | 'quarter' | 'year';
    };
    /**
     * If false, a report leaves out the periods that have no rows. By default it shows them with zeros, where the period is the only group of a row, or the `pivot`.
     */
    emptyPeriods?: boolean;
    /**
     * In a report, further entities by name. Each is grouped in the same way, and its groups are added to the rows. A measure refers to one with `of`.
     */
    beside?: {
      [k: string]: SideSpec;
    };
    /**
     * In a report, the figures that are calculated for each row. A column shows one by its name.
     */
    measures?: {
      [k: string]: MeasureSpec;
    };
  };
  /**
   * In a report, the field of `groupBy` whose values run across the columns. The other groups make the rows. Each measure is shown for each value, and in total.
   */
  pivot?: string;
  drill?: DrillSpec;
  /**
   * In a report, a chart above the table.
   */
  chart?: {
    /**
     * The column that labels each row. The default is the first column that is not a measure.
     */
    label?: string;
    /**
     * How each named measure is drawn. A ring or a heat map must be the only series.
     */
    series: {
      [k: string]: 'bar' | 'stacked' | 'line' | 'ring' | 'heat';
    };
    /**
     * For a heat map, the second column that labels a row. Its values run from left to right.
     */
    across?: string;
    /**
     * Draws the rows from the top down, as in a ranking.
     */
    horizontal?: boolean;
    /**
     * Draws only this many labels, from the first. A ring draws the largest, and adds up the others as one part.
     */
    top?: number;
  };
  /**
   * In a report, the titles of its tabs, by name. A column's `tab` and a link's `tabName` refer to those names.
   */
  tabs?: {
    [k: string]: string;
  };
  /**
   * Reloads the first page of rows at this interval, in seconds.
   */
  refresh?: number;
  filters?: FiltersSpec;
  /**
   * The page loads no rows until a filter is set. The filter bar and the advanced dialog search independently.
   */
  requireFilter?: boolean;
  columns?: ColumnsSpec;
  sort?: SortSpec;
  /**
   * The number of rows on a page. The default is 20.
   */
  pageSize?: number;
  /**
   * The page sizes that the user can choose from.
   */
  pageSizes?: number[];
  rowLabel?: NamesSpec;
  shows?: NamesSpec;
  /**
   * An enum field. The colours in its dictionary tint the rows, and are explained in a legend.
   */
  rowColor?: string;
  /**
   * Lets users download the matching rows as a workbook.
   */
  export?: {
    /**
     * Whether the server or the browser writes the file. The default is the server.
     */
    mode?: 'server' | 'client';
    /**
     * An export of more rows than this is rejected.
     */
    limit?: number;
  };
  /**
   * The buttons above the table, by name. Each is a `create` or an `import`.
   */
  actions?: {
    [k: string]: ActionSpec;
  };
  /**
   * The links on each row, by name. Each is a `detail`, `document`, `update`, `transition`, `remove`, `create` or `link`.
   */
  rowActions?: {
    [k: string]: ActionSpec;
  };
}
/**
 * Narrows the scope in a report. For each kind of caller, it gives a path that must also lead to the caller's organisation. Use it where the entity's scope is wider than the figure should be.
 */
export interface WithinSpec {
  [k: string]: string;
}
/**
 * A further entity of a report. Its groups are joined to those of the source.
 */
export interface SideSpec {
  /**
   * The name of a file under entities/.
   */
  entity: string;
  where?: WhereSpec;
  within?: WithinSpec;
  /**
   * Maps the source's fields to this entity's. By default, the source's groups, conditions and filters apply here to the fields of the same names. Give a path to use another field, or false to ignore the conditions on that field.
   */
  fields?: {
    [k: string]: string | boolean;
  };
  drill?: DrillSpec;
}
/**
 * A figure for each row of a report. Give exactly one of `count`, `distinct`, `sum`, `average`, `min`, `max`, `daysSince`, `ratio`, `change`, `share` and `formula`.
 */
export interface MeasureSpec {
  /**
   * The header of its column.
   */
  title: string;
  /**
   * Counts the rows that have a value in this field. * counts all rows.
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
   * The number of days from the earliest value of this date to today.
   */
  daysSince?: string;
  /**
   * Names two earlier measures, and gives the first as a percentage of the second.
   *
   * @minItems 2
   * @maxItems 2
   */
  ratio?: [string, string];
  /**
   * Names two earlier measures, and gives the percentage by which the first is above the second.
   *
   * @minItems 2
   * @maxItems 2
   */
  change?: [string, string];
  /**
   * Names an earlier count or sum, and gives it as a percentage of its total.
   */
  share?: string;
  /**
   * Computes the figure from earlier measures, such as `amount / orders`. A total is computed from their totals.
   */
  formula?: string;
  /**
   * Measures the same period a year earlier. It names the date field, which the report must group or filter by.
   */
  yearBefore?: string;
  /**
   * The entry of `beside` that is measured. The default is the source.
   */
  of?: string;
  where?: WhereSpec;
  evidence?: NamesSpec;
  /**
   * Divides a sum, to show it in a larger unit. For example, 1000 turns grams into kilograms.
   */
  divideBy?: 10 | 100 | 1000 | 10000;
  /**
   * The unit shown in the header. The default is the field's unit.
   */
  unit?: string;
  /**
   * The number of digits shown after the point.
   */
  scale?: number;
  drill?: DrillSpec;
}
/**
 * A button or a link. Give exactly one of `detail`, `document`, `import`, `link`, `create`, `update`, `remove` and `transition`.
 */
export interface ActionSpec {
  /**
   * The label. Each kind of action has a default.
   */
  title?: string;
  /**
   * Opens the row's detail. The value is the name of the page's entity.
   */
  detail?: string;
  /**
   * Opens one of the entity's `documents`, by its name, to be printed or saved as a Word file.
   */
  document?: string;
  /**
   * Imports a spreadsheet. The value is the name of the page's entity.
   */
  import?: string;
  /**
   * Opens this address in a new tab. A {placeholder} in it is a column of the row, or one of the `settings` in region.json.
   */
  link?: string;
  create?: WriteSpec;
  update?: WriteSpec;
  remove?: WriteSpec;
  /**
   * Runs this transition of the entity's lifecycle.
   */
  transition?: string;
  when?: WhereSpec;
  shownWhen?: WhereSpec;
  for?: NamesSpec;
  /**
   * A warning that the user sees before confirming. A toggle shows it only before switching off.
   */
  warning?: string;
  shows?: NamesSpec;
  /**
   * The label of a further button, which validates the form and shows the save rule's messages, but stores nothing.
   */
  trial?: string;
  /**
   * Also offers the action for all selected rows. With true, a call changes all its rows or none. With "each", every row succeeds or fails by itself.
   */
  bulk?: true | false | 'each';
  /**
   * Accepts the action's call, but shows no button for it.
   */
  hidden?: boolean;
  /**
   * Draws the action in red.
   */
  danger?: boolean;
  after?: AfterSpec;
}
/**
 * What a `create`, an `update` or a `remove` asks for and stores, and the address of its call.
 */
export interface WriteSpec {
  path?: PathSpec;
  also?: PathsSpec;
  params?: WriteParamsSpec;
  /**
   * For a `create`, the entity that gets the new row. The default is the page's entity.
   */
  entity?: string;
  /**
   * For a `create` that is a row action, presets inputs from the row. For example, `{ "bookId": "id" }` fills the input bookId from the column id.
   */
  carry?: {
    [k: string]: string;
  };
  /**
   * The inputs under `carry`, other than refs, that the form shows as read-only.
   */
  locks?: string[];
  /**
   * For a `create`, an input that takes several values, one on each line. A row is added for each value.
   */
  each?: string;
  method?: MethodSpec;
  namedBy?: NamedBySpec;
  /**
   * The name of one of the entity's `forms`.
   */
  form?: string;
  fields?: InputsSpec;
  set?: ValuesSpec;
  examples?: ExamplesSpec;
  clear?: NamesSpec;
  /**
   * The name of a plugin's effect, which runs in the same transaction.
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
 * The site's names, links and parameters. The top-level region.json holds the defaults, and regions/<code>/region.json patches them for one region. A module can add keys with `regionKeys` in its module.json.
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
   * The icon in the browser's tab: a `data:image/` URL, or a path on this site, such as that of a file in a plugin's web folder.
   */
  icon?: string;
  /**
   * The name by which other systems know the site. The default is the title.
   */
  applicationName?: string;
  codes?: RegionCodesSpec;
  domains?: NamesSpec;
  /**
   * Adds a link to a separate sign-in for companies, at this address, to the sign-in page.
   */
  enterpriseUrl?: string;
  /**
   * The links at the foot of the sign-in page. Each key is a label, and its value an address.
   */
  footerLinks?: {
    [k: string]: string;
  };
  recordNumbers?: NamesSpec;
  /**
   * Users whose role lands on the dashboard land on the main page instead.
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
     * Users whose organisation has this level see the link even if it is hidden.
     */
    showLevel?: number;
  };
  /**
   * Settings that administrators can change in the browser, by name. Each region may have its own values.
   */
  parameters?: {
    [k: string]: ParameterSpec;
  };
  /**
   * The forms of address that QR labels hold, such as `https://library.example/b/{code}`. A `scanned` field accepts them in place of its code. {code} stands for the code, {number} for any digits, and any other placeholder for one of the `settings`.
   */
  labelAddresses?: string[];
  settings?: ValuesSpec;
}
/**
 * Declares that the project has regions. A region's code has a fixed number of digits for each level, with zeros for the levels below it. It cannot start with a zero.
 */
export interface RegionCodesSpec {
  /**
   * How many digits each level has, widest first, such as [2, 1, 2]. There are at most 8 in all.
   *
   * @minItems 1
   */
  digits: [number, ...number[]];
  /**
   * The entity that lists the regions. Its field `divisionCode` holds a region's code, and its `label` field the name.
   */
  entity: string;
  /**
   * The error message for a {code} that has the wrong form.
   */
  message?: string;
  /**
   * Settings that hold the first digits of the region's code. For example, `{ "area": 2 }` makes {area} its first two digits.
   */
  prefixes?: {
    [k: string]: number;
  };
}
/**
 * A setting that rules and conditions can read, such as the length of a loan.
 */
export interface ParameterSpec {
  /**
   * The label.
   */
  title: string;
  /**
   * A hint that says what the parameter decides.
   */
  help?: string;
  /**
   * A category, so that a page can list only some parameters.
   */
  topic?: string;
  /**
   * The type of its value.
   */
  type: 'text' | 'code' | 'integer' | 'decimal' | 'boolean' | 'month' | 'day' | 'enum';
  /**
   * For an enum, the name of a file under dictionaries/.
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
   * For text, a regular expression that the value must match. It can have no lookaround and no backreference. Explain it in `help`.
   */
  pattern?: string;
  /**
   * Says whether a higher or a lower value is stricter. True counts as higher than false. A region then cannot loosen a value that was set above it.
   */
  stricter?: 'higher' | 'lower';
  value: ScalarSpec;
  after?: AfterSpec;
}
/**
 * A role says which pages and actions its users have.
 */
export interface RoleSpec {
  /**
   * Where an editor finds this meta-schema.
   */
  $schema?: string;
  /**
   * The role's name on screens.
   */
  title: string;
  /**
   * The kind of caller that its users are, which selects their scope. It is a kind of organisation, `manager` or `ordinary`. The default is `ordinary`, for users who have no organisation. A manager has every page and row.
   */
  kind?: string;
  /**
   * The address that opens after signing in, if it exists and the user may open it.
   */
  landing?: string;
  includes?: NamesSpec;
  /**
   * The role's sessions do not time out, provided that the role can only read. Use it for wall displays.
   */
  staysSignedIn?: boolean;
  /**
   * The role reads only the dropdowns of entities that its pages pick from, and those that the public may read. Use it for outsiders and unattended screens. Other roles read every dropdown within their scope.
   */
  limitsDropdowns?: boolean;
  /**
   * The grants, by page. True grants everything on the page. A list grants the actions that it names, and may also name "export" and "reveal". For example, `{ "Lending/Loans": ["view", "export"] }`. In a page's name, * stands for any group or page.
   */
  pages?: {
    [k: string]: boolean | string[];
  };
}
