import { find } from 'lodash-es';
import { MANAGER } from '../../engine/schema/caller.ts';
import { named } from '../../engine/schema/fields.ts';
import { atomically, log } from '../../engine/server/audit-log.ts';
import { SetupError } from '../../engine/server/refusal.ts';
import { defaultsOf, insertRows } from '../../engine/server/write/store.ts';
import { issuePassword } from '../../plugins/login/server/passwords.ts';
import { listedName } from '../../plugins/units/server/divisions.ts';
import { install, operatorContext } from '../install.ts';
import { type Command, expectEmpty, withPlatform } from './command.ts';

const FIRST_LOGIN = 'admin';

export const init: Command = {
  usage: '--region CODE',
  summary: "Makes a real, empty installation, and prints its first manager's one-time password.",
  values: ['region'],
  run({ setup, value }) {
    const region = value('region') ?? '';
    const name = listedName(region);
    if (!name)
      throw new SetupError(
        `--region takes the six-digit code of a province, a city or a district; "${region}" is not one.`,
      );
    return withPlatform(setup, async (platform) => {
      expectEmpty(platform);
      const password = await atomically(operatorContext(platform, region), async (context) => {
        const { db, catalog } = context;
        const role = find([...catalog.roles.values()], { kind: MANAGER });
        const account = named(catalog.entities, 'account');
        const values = { loginCode: FIRST_LOGIN, userName: role?.title, role: role?.name, kind: MANAGER };
        await install(platform, db, { region, demo: false });
        const [id = 0] = await insertRows(db, account, [{ ...defaultsOf(account), ...values }]);
        await log(context, [{ action: 'init', deed: '初始化', label: name }]);
        return issuePassword(db, id);
      });
      console.log(`Installed for ${name}. Start the server and sign in; the password must then be changed.`);
      console.log(`  login:    ${FIRST_LOGIN}\n  password: ${password}`);
    });
  },
};
