import { sql } from 'kysely';
import { MANAGER } from '../engine/schema/caller.ts';
import { NO_REGION } from '../engine/schema/region-code.ts';
import type { Sql } from '../engine/server/database/database.ts';
import { type Context, createContext, type Installation, type Runtime } from '../engine/server/runtime.ts';

/** Marks an empty database as installed. */
export async function install(db: Sql, { region, demo }: Omit<Installation, 'isInstalled'>): Promise<void> {
  await sql`insert into qiping.installation (region, is_demo) values (${region ?? NO_REGION}, ${demo})`.execute(
    db,
  );
}

/** The context of a command. Whoever runs one has no account, so the log names the command line as the user. */
export function operatorContext(runtime: Runtime, region?: string): Context {
  return createContext(runtime, { kind: MANAGER, role: MANAGER, login: 'qiping', name: '命令行', region });
}
