/** A submission that is known to be accepted must be refused when one thing about it is wrong. */
import assert from 'node:assert/strict';
import { compact, difference, map, pick, uniqBy } from 'lodash-es';
import { matchingParties } from '../../schema/access.ts';
import { type Caller, MANAGER } from '../../schema/caller.ts';
import type { Row } from '../../schema/json.ts';
import { visibleInputs, visibleTables } from '../../server/write/form.ts';
import { updateRows } from '../../server/write/statements.ts';
import { outOfScopeKinds, SIMULATED_USER } from '../local-target.ts';
import type { Check } from '../page-under-test.ts';
import { lineChecks } from './line-checks.ts';
import type { JsonResponse, SandboxServer } from './sandbox-server.ts';
import { send, type Submission } from './submission.ts';

type Checks = (server: SandboxServer, valid: Submission) => Check[];

export async function expectRefusal(
  server: SandboxServer,
  invalid: Submission,
  ...statuses: number[]
): Promise<JsonResponse> {
  const answer = await send(server, invalid);
  assert.ok(statuses.includes(answer.status), `it answered ${answer.status}, not ${statuses.join(' or ')}`);
  return answer;
}

/**
 * The same submission from another caller, who has never touched the row and is granted the action regardless of role.
 */
function sentBy(other: Caller, valid: Submission): Submission {
  const { page, action, values } = valid;
  const grants = new Map([[page.id, new Set([action.name])]]);
  return {
    ...valid,
    caller: { ...other, login: SIMULATED_USER, grants, features: compact([page.needs]) },
    values: pick(
      values,
      map([...visibleInputs(action, other), ...visibleTables(action, other)], 'field.name'),
    ),
  };
}

const refusal = (name: string, server: SandboxServer, invalid: Submission, ...statuses: number[]): Check => ({
  name,
  run: async () => void (await expectRefusal(server, invalid, ...statuses)),
});

const missingInputs: Checks = (server, valid) => {
  const names = map(
    [...valid.action.inputs, ...valid.action.tables].filter(({ required }) => required),
    'field.name',
  ).filter((name: string) => name in valid.values) as string[];
  const values = { ...valid.values, ...Object.fromEntries(names.map((name) => [name, null])) };
  const run = async (): Promise<void> => {
    const { body } = await expectRefusal(server, { ...valid, values }, 400);
    const missed = difference(names, map(body.problems, 'field'));
    assert.equal(missed.length, 0, `the refusal does not name ${missed.join(', ')}`);
  };
  return names.length > 0 ? [{ name: 'is refused without its required inputs', run }] : [];
};

const staleVersion: Checks = (server, valid) => {
  const { form } = valid;
  if (!form?.version) return [];
  const stale = { ...valid, form: { ...form, version: form.version + 1 } };
  return [refusal('is a 409 on a stale version', server, stale, 409)];
};

/** The state alone is changed, in the table, so that nothing else can be the cause of the refusal. */
const wrongState: Checks = (server, valid) => {
  const { entity, transition } = valid.action;
  if (transition?.from.kind !== 'in' || entity.store) return [];
  const { path, values: right } = transition.from;
  const [state] = difference([transition.to, ...map(path[0]?.options, 'value')], right);
  const run = async (): Promise<void> => {
    const moved = { id: valid.row?.id, [path[0]?.name ?? '']: state } as Row;
    await updateRows(server.runtime.database.sql, entity, path, [moved], { keepsVersion: true });
    await expectRefusal(server, valid, 409);
  };
  return state === undefined ? [] : [{ name: 'is a 409 from a wrong state', run }];
};

const unauthorizedCallers: Checks = (server, valid) => {
  const { page, action, caller, row } = valid;
  const kinds = outOfScopeKinds(server.runtime);
  const own = caller.kind === MANAGER ? kinds : kinds.filter(([kind]) => kind === caller.kind);
  const limited = own.find(([kind]) => action.entity.scope.get(kind) !== 'all');
  const ungranted = { ...caller, kind: own[0]?.[0] ?? '', grants: new Map([[page.id, new Set<string>()]]) };
  const outsider = limited && sentBy({ ...caller, kind: limited[0], reach: limited[1] }, valid);
  // For a new row, a plugin's rule may be the first to reject a reference that is out of scope.
  const statuses = row ? [403, 404] : [400, 403, 404, 409];
  return compact([
    refusal('is a 403 without its grant', server, { ...valid, caller: ungranted }, 403),
    outsider && refusal('is refused outside the scope', server, outsider, ...statuses),
  ]);
};

const wrongParty: Checks = (server, valid) => {
  const { action, caller, row } = valid;
  const { entity, transition } = action;
  if (!transition || !row) return [];
  const [login] = compact(transition.notBy.map(({ name }) => row[name])).map(String);
  const others = server.users.filter(
    (each) => matchingParties(action, each)?.length === 0 && entity.scope.has(each.kind),
  );
  const asOthers = async (): Promise<void> => {
    for (const other of uniqBy(others, 'kind')) await expectRefusal(server, sentBy(other, valid), 403, 404);
  };
  return compact([
    others.length > 0 && { name: 'is refused to those who are no party to it', run: asOthers },
    login &&
      refusal(
        'is a 403 to one who has had a hand in the row',
        server,
        { ...valid, caller: { ...caller, login } },
        403,
      ),
  ]);
};

export const refusalChecks: Checks = (server, valid) =>
  [missingInputs, lineChecks, staleVersion, wrongState, unauthorizedCallers, wrongParty].flatMap((checksOf) =>
    checksOf(server, valid),
  );
