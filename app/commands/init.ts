import { find } from 'lodash-es';
import { MANAGER } from '../../engine/schema/caller.ts';
import { lineageOf } from '../../engine/schema/region-code.ts';
import { isDivision } from '../../plugins/china/division-code.ts';
import { getOrThrow } from '../../engine/schema/fields.ts';
import { runInTransaction, writeAuditLog } from '../../engine/server/audit-log.ts';
import { SetupError } from '../../engine/server/errors.ts';
import { defaultsOf, insertRows } from '../../engine/server/write/statements.ts';
import { issuePassword } from '../../plugins/login/server/passwords.ts';
import { isPartOfProvince, LISTED_NAMES } from '../../plugins/china/server/divisions.ts';
import { install, operatorContext } from '../install.ts';
import { type Command, expectEmpty, withRuntime } from './command.ts';
import { correctedDivisions } from './division-list.ts';

const FIRST_LOGIN = 'admin';

export const init: Command = {
  usage: '--region CODE [--name NAME] [--divisions FILE]',
  summary: "Makes a real, empty installation, and prints its first manager's one-time password.",
  values: ['region', 'name', 'divisions'],
  async run({ setup, value }) {
    const [asked, file] = [value('region') ?? '', value('divisions')];
    if (!isDivision(asked))
      throw new SetupError(
        `--region takes the six-digit code of a province, a city or a district; "${asked}" is not one.`,
      );
    const region = isPartOfProvince(asked) ? (lineageOf(asked)[0] ?? asked) : asked;
    const names = file ? await correctedDivisions(file) : LISTED_NAMES;
    const name = value('name')?.trim() || names[region];
    if (!name)
      throw new SetupError(
        `The list of divisions has no ${region}. If the code is right, give the division's name with --name.`,
      );
    if (region !== asked) console.log(`${asked} holds only a part of ${name}, so the region is ${region}.`);
    return withRuntime(setup, async (runtime) => {
      expectEmpty(runtime);
      const password = await runInTransaction(operatorContext(runtime, region), async (context) => {
        const { db, catalog } = context;
        const role = find([...catalog.roles.values()], { kind: MANAGER });
        const account = getOrThrow(catalog.entities, 'account');
        const values = { loginCode: FIRST_LOGIN, userName: role?.title, role: role?.name, kind: MANAGER };
        await install(runtime, db, { region, demo: false }, { ...names, [region]: name });
        const [id = 0] = await insertRows(db, account, [{ ...defaultsOf(account), ...values }]);
        await writeAuditLog(context, [{ action: 'init', deed: '初始化', label: name }]);
        return issuePassword(db, id);
      });
      console.log(`Installed for ${name}. Start the server and sign in; the password must then be changed.`);
      console.log(`  login:    ${FIRST_LOGIN}\n  password: ${password}`);
    });
  },
};
