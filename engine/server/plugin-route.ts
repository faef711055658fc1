/** A route as a plugin declares it. http/plugin-routes.ts serves it. */
import type { Values } from '../schema/json.ts';
import type { RequestContext, Route } from './request-context.ts';
import type { refusal } from './errors.ts';

/** The parameters of a list: its filters, PageIndex, CountPerPage, SortField and SortOrder. */
export type PageParams = Record<string, string | number | boolean | (string | number)[] | undefined>;

/** One page of a list or a report. */
export interface PageRows<Row = Values> {
  totalCount: number;
  list: Row[];
  /** A report's measures over all its rows. */
  summary?: Partial<Row>;
}

/** What a route's handler receives: the request's context, and short cuts that can be destructured. */
export interface Call extends RequestContext {
  /** The parameters in the address. One that is repeated has a list. */
  query: Record<string, string | string[]>;
  /** The JSON body, which nothing has validated. */
  body: unknown;
  /** One parameter of the address, whatever the case of its name. */
  param: (name: string) => string | undefined;
  /** Reads a list or a report as the page would answer this caller, under their permission, scope and masks. */
  read: <Row = Values>(page: string, params?: PageParams) => Promise<PageRows<Row>>;
  refusal: typeof refusal;
}

/** An HTTP route of a plugin. */
export interface PluginRoute extends Omit<Route, 'access' | 'idempotency' | 'handle'> {
  /**
   * Who may call it. `public` ignores a token, `signedIn` requires one, and `either` uses one if it is sent. `{ page }`
   * admits the users who have that page. A function chooses for each request, given an anonymous context.
   */
  access: Route['access'] | { page: string };
  /**
   * How a route other than a GET treats an `Idempotency-Key`. By default the key is committed before the handler starts,
   * so the handler runs at most once, whatever it does.
   *
   * - `inTransaction`: the handler changes only the database, in `runInTransaction`. The key is committed with those
   *   changes, so a retry after a failure runs the handler again.
   * - `byHandler`: the handler calls `idempotent` itself, as it must for an upload.
   * - `ignored`: the route only reads, or signs in.
   */
  idempotency?: Route['idempotency'] | 'inTransaction';
  /** Its result is sent as JSON, unless it has set a content type on `reply` or has redirected. */
  handle(call: Call): unknown;
}
