import type { Context } from './runtime.ts';

/** A value that one plugin adds to another plugin's extension point. */
export interface Extension {
  point: object;
  value: unknown;
}

/** A place where other plugins add values of one type. */
export interface ExtensionPoint<T> {
  /** Wraps a value for the `extensions` of the plugin that adds it. */
  extend(value: T): Extension;
  /** Lists the values that the project's plugins have added, in the order of the plugins. */
  list(context: Pick<Context, 'runtime'>): T[];
}

/**
 * Lets a plugin take additions from the plugins that depend on it, without knowing them.
 *
 * @example
 * // In the plugin that sends reminders:
 * export const channels = createExtensionPoint<(text: string) => Promise<void>>();
 * for (const send of channels.list(context)) await send(text);
 *
 * // In a plugin that requires it:
 * export default { name: 'sms', requires: ['reminders'], extensions: [channels.extend(sendSms)] };
 */
export function createExtensionPoint<T>(): ExtensionPoint<T> {
  const point: ExtensionPoint<T> = {
    extend: (value) => ({ point, value }),
    list: ({ runtime }) =>
      runtime.registry.extensions.filter((each) => each.point === point).map(({ value }) => value as T),
  };
  return point;
}
