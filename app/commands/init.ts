import { find } from 'lodash-es';
import { MANAGER } from '../../engine/schema/caller.ts';
import { getOrThrow } from '../../engine/schema/fields.ts';
import { runInTransaction, writeAuditLog } from '../../engine/server/audit-log.ts';
import type { Context } from '../../engine/server/runtime.ts';
import { defaultsOf } from '../../engine/server/write/defaults.ts';
import { insertRows } from '../../engine/server/write/statements.ts';
import { issuePassword } from '../../plugins/login/server/passwords.ts';
import { install, operatorContext } from '../install.ts';
import { type Command, assertNotInstalled, type Invocation, withRuntime } from './command.ts';

const FIRST_LOGIN = 'admin';

/** The region that an installation serves, in a project that has regions. */
export interface HomeRegion {
  code: string;
  name: string;
  /** Adds the rows of the regions, in the transaction that installs. */
  addRows(context: Context): Promise<void>;
}

export function runInit({ setup }: Invocation, home?: HomeRegion): Promise<void> {
  return withRuntime(setup, async (runtime) => {
    assertNotInstalled(runtime);
    const operator = operatorContext(runtime, home?.code);
    const name = home?.name ?? operator.catalog.region.title;
    const password = await runInTransaction(operator, async (context) => {
      const { db, catalog, t } = context;
      const role = find([...catalog.roles.values()], { kind: MANAGER });
      const account = getOrThrow(catalog.entities, 'account');
      const values = {
        loginCode: FIRST_LOGIN,
        userName: t(role?.title ?? FIRST_LOGIN),
        role: role?.name,
        kind: MANAGER,
      };
      await install(db, { region: home?.code, demo: false });
      await home?.addRows(context);
      const [id = 0] = await insertRows(db, account, [{ ...defaultsOf(account, context), ...values }]);
      await writeAuditLog(context, [{ action: 'init', auditAction: '初始化', label: name }]);
      return issuePassword(db, id);
    });
    console.log(`Installed for ${name}. Start the server and sign in; the password must then be changed.`);
    console.log(`  login:    ${FIRST_LOGIN}\n  password: ${password}`);
  });
}

export const init: Command = {
  usage: '',
  summary: "Makes a real, empty installation, and prints its first manager's one-time password.",
  run: runInit,
};
