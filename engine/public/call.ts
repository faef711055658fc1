/**
 * `qiping/plugin`: the server side of a plugin from outside the package. It has types only.
 * Later releases add to this file and change nothing in it, so it imports none of the engine's own types.
 */

/** The default export of the module that `--plugin` names. */
export interface Plugin {
  /** Letters, digits and hyphens. Schemas call its cells and screens `<name>/<part>`. */
  name: string;
  routes?: Route[];
  /**
   * The folder of its browser modules, from this module's own: `cells/<part>.js`, `screens/<part>.js`
   * and whatever they import. Anybody can download everything in it.
   */
  web?: string;
}

export interface Route {
  method: 'GET' | 'POST' | 'PUT' | 'DELETE';
  /** Under /api/, /javaApi/ or /swagger/. No release uses the paths under /api/plugins/. */
  path: string;
  /** Who may call it: anybody, any user, or the users who have the page `Group/Page`. */
  access: 'public' | 'signedIn' | { page: string };
  /** What it gives, or resolves to, is sent as JSON. */
  handle(call: Call): unknown;
}

export interface Call {
  caller: Caller;
  /** The parameters in the address. One that is repeated has a list. */
  query: Record<string, string | string[]>;
  /** The JSON body, which nothing has checked. */
  body: unknown;
  /** One parameter of the address, whatever the case of its name. */
  param: (name: string) => string | undefined;
  /**
   * Reads a list or a report as the caller, under their permission, scope and masks. It takes the page's filters,
   * PageIndex, CountPerPage, SortField and SortOrder.
   */
  read: <R = Row>(page: string, params?: Params) => Promise<Rows<R>>;
  t: Translate;
  /** An error to throw. The caller gets its status, and the message in their language. */
  refusal: (
    code: 'badRequest' | 'forbidden' | 'notFound' | 'conflict',
    message: string,
    values?: TextValues,
  ) => Error;
}

/** On a public route, `kind`, `role`, `login` and `name` are all "public". */
export interface Caller {
  kind: string;
  role: string;
  login: string;
  name: string;
  unit?: { id: number; name: string };
  /** The code of the division whose schemas apply. */
  region?: string;
}

export type Value = string | number | boolean | null | Value[] | { [key: string]: Value };

/** Values by column. A list's row also has an `id`, and a report's a `key`. */
export type Row = Record<string, Value | undefined>;

export interface Rows<R = Row> {
  totalCount: number;
  list: R[];
  /** A report's measures over all its rows. */
  summary?: Partial<R>;
}

export type Params = Record<string, string | number | boolean | (string | number)[] | undefined>;

export type TextValues = Record<string, string | number>;

/** A text of the locales in the reader's language, with its {placeholders} filled. */
export type Translate = (text: string, values?: TextValues) => string;
