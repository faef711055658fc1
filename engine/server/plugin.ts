import type { Readable } from 'node:stream';
import type { Caller } from '../schema/caller.ts';
import type { Row, Values } from '../schema/json.ts';
import type { Message } from '../schema/messages.ts';
import type { Catalog, Entity, RegistryNames } from '../schema/model.ts';
import type { Secret } from '../schema/view/views.ts';
import type { Fragment, Sql } from './database-types.ts';
import type { Extension } from './extension-point.ts';
import type { RowStore } from './row-store.ts';
import type { Context, Runtime } from './runtime.ts';
import type { Draft, WriteContext } from './write-types.ts';
import type { AttachedHooks, Hooks } from './hooks.ts';
import type { PluginRoute } from './plugin-route.ts';

type MaybePromise<T> = T | Promise<T>;

/**
 * A function type that is declared as a method. TypeScript then lets a plugin register a rule for one entity's row type
 * where any row is expected. The schemas decide which entity it is called for.
 */
type Callback<Args extends unknown[], Result> = { call(this: void, ...args: Args): Result }['call'];

/**
 * Validates and completes rows before they are stored. It receives a whole import at once, so that it can batch its
 * look-ups.
 */
export type SaveRule<R extends Values = Values> = Callback<
  [drafts: Draft<R>[], context: WriteContext],
  Promise<void>
>;

/** Generates one unused value for each row. */
export type Issuer = (rows: Values[], context: WriteContext) => Promise<string[]>;

/**
 * Runs after an action has written its rows, in the same transaction. Throwing rolls everything back. Returned secrets
 * are shown to the user once.
 */
export type Effect<R extends Values = Values> = Callback<
  [rows: (R & Row)[], context: WriteContext, drafts: Draft<R>[]],
  MaybePromise<Secret[] | void>
>;

/** Normalizes an entered value. A `problem` rejects it, and a `warning` only flags it. */
export type ValueCheck = (
  text: string,
  catalog: Catalog,
) => { value: string; problem?: Message; warning?: Message };

/**
 * Loads what it needs for these rows, and returns a function that lists the fields that identify a row. Undefined means
 * the entity's declared ones.
 */
export type IdentityRule = (
  rows: Values[],
  context: WriteContext,
) => Promise<(row: Values) => string[] | undefined>;

export interface ImportedFile {
  entity: Entity;
  fileName: string;
  /** One for each row of the file, including the rejected ones. */
  drafts: Draft[];
  /** The drafts that were already stored exactly as they are. */
  unchanged: Set<Draft>;
  /** The values that the request gave for all rows. */
  given: Values;
  /** The rejected rows with their reasons, as a workbook that may be shown to other users. */
  rejectedRowsWorkbook(): Readable;
}

/** Runs after each imported file, in the same transaction, even if every row was rejected. */
export type ImportHook = (outcome: ImportedFile, context: WriteContext) => Promise<void>;

/** A scheduled job. It must be safe to repeat, since it is retried after a failure and can be started by hand. */
export interface Job {
  /** The title in the list of jobs. */
  title?: string;
  /** A cron expression, in the project's time zone. */
  schedule: string;
  /**
   * Returns a summary of what it did. Once the signal is aborted, it should throw at the next point from which it can
   * resume.
   */
  run(context: Context, signal?: AbortSignal): MaybePromise<Message | string | void>;
}

/** Returns the caller that a bearer token belongs to, or undefined. */
export type Authenticate = (
  token: string,
  runtime: Runtime,
  use: { isPolling: boolean; path?: string },
) => Promise<Caller | undefined>;

/** Returns an account's current caller, or undefined if the account may no longer sign in. */
export type FindCaller = (runtime: Runtime, login: string) => Promise<Caller | undefined>;

/** Keeps a restore from reviving credentials that were revoked after the backup was made. */
export interface RestoreHook {
  /** A query for the current credentials. It runs on the database that the restore replaces. */
  current: Fragment;
  /**
   * Runs in the restore's transaction. It receives the rows of `current` as a JSON array, or undefined if there is no
   * such database. Returned text is shown to the operator.
   */
  apply(db: Sql, current: string | undefined): Promise<string | undefined>;
}

/**
 * The default export of a plugin's module. Schemas refer to its effects, checks and rules by their keys.
 *
 * @example
 * export default {
 *   name: 'lending',
 *   hooks: {
 *     loan: {
 *       beforeSave({ row, reject }) {
 *         if (row.dueOn < row.lentOn) reject('dueOn', 'Must not be before the loan');
 *       },
 *     },
 *   },
 * } satisfies Plugin;
 */
export interface Plugin {
  /** Letters, digits and hyphens. */
  name: string;
  /** The plugins that must be loaded too. Their hooks run before this one's. */
  requires?: string[];
  routes?: PluginRoute[];
  /** Hooks on any entity, by its name. They need no entry in the schemas. */
  hooks?: Hooks;
  /** What an action's `effect` or an entity's `afterSave` names. */
  effects?: Record<string, Effect>;
  jobs?: Record<string, Job>;
  /** What a field's `check` names. */
  checks?: Record<string, ValueCheck>;
  /**
   * The folder of its browser modules, relative to this module: `index.js`, `cells/<part>.js`, `inputs/<part>.js`,
   * `screens/<part>.js` and whatever they import. Schemas call them `<name>/<part>`. Anybody can download everything in it.
   */
  web?: string;
  /** The names of its screens, if they are built into the web app instead of lying in `web`. */
  screens?: string[];
  /** What an entity's `onSave` names. */
  saveRules?: Record<string, SaveRule>;
  /** What a field's `issue` names. */
  issuers?: Record<string, Issuer>;
  /** What an identity's `rule` names. */
  identityRules?: Record<string, IdentityRule>;
  afterImport?: ImportHook;
  /** What an entity's `store` names. */
  stores?: Record<string, RowStore>;
  authenticate?: Authenticate;
  /** Like `authenticate`, but it needs no database, so it is tried before every plugin's `authenticate`. */
  recognize?: Authenticate;
  /** Finds the caller that a background job runs as. */
  findCaller?: FindCaller;
  restoreHooks?: RestoreHook[];
  /** Its additions to the extension points of the plugins that it requires. */
  extensions?: Extension[];
  /** Tables that `Configuration` caches for it. Each needs the trigger that increments the revision. */
  configurationTables?: string[];
  /** Columns that it encrypts with the keyring, in tables that are no entity's. */
  secretColumns?: SecretColumn[];
}

export interface LoadedPlugin extends Plugin {
  /** The module that it was imported from. The package's own plugins have none. */
  file?: string;
  /** The absolute path of `web`. */
  webFolder?: string;
  /** Whether that folder has an index.js. */
  hasWebEntry?: boolean;
  /** The names of the cells and inputs in that folder. */
  cells?: string[];
  inputs?: string[];
}

export interface PluginRegistry {
  /** Each comes after those that it requires. */
  plugins: LoadedPlugin[];
  names: RegistryNames;
  authenticators: Authenticate[];
  findCaller?: FindCaller;
  routes: (PluginRoute & { plugin: string })[];
  hooks: AttachedHooks[];
  saveRules: Map<string, SaveRule>;
  issuers: Map<string, Issuer>;
  effects: Map<string, Effect>;
  checks: Map<string, ValueCheck>;
  identityRules: Map<string, IdentityRule>;
  importHooks: ImportHook[];
  restoreHooks: RestoreHook[];
  extensions: Extension[];
  stores: Map<string, RowStore>;
  jobs: Map<string, Job>;
  configurationTables: string[];
  secretColumns: SecretColumn[];
}

/** Builds a save rule from a synchronous check of one draft. */
export function eachDraft<R extends Values = Values>(
  check: (draft: Draft<R>, context: WriteContext) => void,
): SaveRule<R> {
  return (drafts, context) => Promise.resolve(drafts.forEach((draft) => check(draft, context)));
}

export interface SecretColumn {
  table: string;
  column: string;
  /** The columns that tell the operator which row has lost its secret. Without them, a loss is not worth reporting. */
  namedBy?: string[];
}
