import { sql } from 'kysely';
import { withoutScope } from '../engine/schema/access.ts';
import { SYSTEM } from '../engine/schema/caller.ts';
import { NO_REGION } from '../engine/schema/region-code.ts';
import { translatorFor } from '../engine/schema/translations.ts';
import type { Sql } from '../engine/server/database/database.ts';
import {
  catalogFor,
  type Context,
  createContext,
  type Installation,
  type Runtime,
} from '../engine/server/runtime.ts';

/** Marks an empty database as installed. */
export async function install(db: Sql, { region, demo }: Omit<Installation, 'isInstalled'>): Promise<void> {
  await sql`insert into qiping.installation (region, is_demo) values (${region ?? NO_REGION}, ${demo})`.execute(
    db,
  );
}

/** The context of a command or a scheduled job. Neither has an account, so the log names the command line as the user. */
export function operatorContext(runtime: Runtime, region?: string): Context {
  const name = translatorFor(catalogFor(runtime, region))('命令行');
  const caller = { kind: SYSTEM, role: SYSTEM, login: 'qiping', name, region };
  return withoutScope(
    createContext(runtime, caller),
    'commands and scheduled jobs serve the whole installation',
  );
}
