import { find, some } from 'lodash-es';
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
import { modulesOf } from '../project.ts';
import { type Command, assertNotInstalled, type Invocation, withRuntime } from './command.ts';
import { readDivisionNames } from './division-list.ts';

const FIRST_LOGIN = 'admin';
const REGION_OPTIONS = ['region', 'name', 'divisions'];

interface HomeRegion {
  code: string;
  name: string;
  /** The names of all divisions by code. */
  names: Record<string, string>;
}

async function readHomeRegion({ value }: Invocation): Promise<HomeRegion> {
  const [asked, file] = [value('region') ?? '', value('divisions')];
  if (!isDivision(asked))
    throw new SetupError(
      `--region takes the six-digit code of a province, a city or a district; "${asked}" is not one.`,
    );
  const code = isPartOfProvince(asked) ? (lineageOf(asked)[0] ?? asked) : asked;
  const names = file ? await readDivisionNames(file) : LISTED_NAMES;
  const name = value('name')?.trim() || names[code];
  if (!name)
    throw new SetupError(
      `The list of divisions has no ${code}. If the code is right, give the division's name with --name.`,
    );
  if (code !== asked) console.log(`${asked} holds only a part of ${name}, so the region is ${code}.`);
  return { code, name, names: { ...names, [code]: name } };
}

export const init: Command = {
  usage: '[--region CODE [--name NAME] [--divisions FILE]]',
  summary: "Makes a real, empty installation, and prints its first manager's one-time password.",
  values: REGION_OPTIONS,
  async run(invocation) {
    const { setup, value } = invocation;
    const hasDivisions = some(modulesOf(setup), { name: 'china' });
    const stray = hasDivisions ? undefined : REGION_OPTIONS.find((option) => value(option) !== undefined);
    if (stray) throw new SetupError(`This project has no divisions, so init takes no --${stray}.`);
    const home = hasDivisions ? await readHomeRegion(invocation) : undefined;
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
        await install(runtime, db, { region: home?.code, demo: false }, home?.names);
        const [id = 0] = await insertRows(db, account, [{ ...defaultsOf(account), ...values }]);
        await writeAuditLog(context, [{ action: 'init', auditAction: '初始化', label: name }]);
        return issuePassword(db, id);
      });
      console.log(`Installed for ${name}. Start the server and sign in; the password must then be changed.`);
      console.log(`  login:    ${FIRST_LOGIN}\n  password: ${password}`);
    });
  },
};
