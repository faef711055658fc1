import { mapValues } from 'lodash-es';
import type { Catalog } from 'qiping/plugin';

/** The sign-in parameters. These defaults apply if a schema removes one. */
const DEFAULTS = {
  passwordDays: 180,
  strictPassword: false,
  requireSecondFactor: false,
  idleMinutes: 120,
};

export function policyOf({ parameters }: Catalog): typeof DEFAULTS {
  return mapValues(DEFAULTS, (value, name) => parameters.get(name)?.value ?? value) as typeof DEFAULTS;
}
