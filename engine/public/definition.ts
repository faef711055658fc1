/**
 * What a plugin consists of.
 *
 * @example
 * export default {
 *   name: 'lending',
 *   requires: ['login'],
 *   hooks: { loan: { beforeSave: ({ row }) => (row.days ??= 14) } },
 *   effects: { remind },
 *   jobs: { nightly: { schedule: '0 2 * * *', run: remindOfOverdue } },
 * } satisfies Plugin;
 */

// The plugin, and what it registers.
export type {
  Plugin,
  Effect,
  Job,
  ValueCheck,
  SaveRule,
  Issuer,
  IdentityRule,
  ImportHook,
  Authenticate,
  RestoreHook,
} from '../server/plugin.ts';
export type { Hooks, EntityHooks, SaveEvent, DeleteEvent } from '../server/hooks.ts';
export type { RowStore } from '../server/row-store.ts';
export type { Secret } from '../schema/view/views.ts';

// What its functions receive.
export { type Context, type Runtime, createContext } from '../server/runtime.ts';
export type { Caller } from '../schema/caller.ts';
export type { ViewContext } from '../schema/view/value-view.ts';

// How they refuse.
export { refusal, RequestError, rowNotFound, tooManyRows, exceedsOwnPermissions } from '../server/errors.ts';
export { stillInUse } from '../server/write/remove.ts';

// How other plugins add to it.
export { createExtensionPoint, type ExtensionPoint } from '../server/extension-point.ts';
