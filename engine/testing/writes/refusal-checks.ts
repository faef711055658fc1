/** A submission that is known to be accepted must be refused when one thing about it is wrong. */
import assert from 'node:assert/strict';
import { compact, difference, map, pick, uniqBy } from 'lodash-es';
import { matchingParties } from '../../schema/access.ts';
import { type Caller, MANAGER } from '../../schema/caller.ts';
import type { Row } from '../../schema/json.ts';
import { visibleInputs } from '../../server/write/form.ts';
import { updateRows } from '../../server/write/statements.ts';
import { outsiderKinds, STAND_IN } from '../local-target.ts';
import type { Check } from '../subject.ts';
import type { Answer, Stage } from './stage.ts';
import { send, type Submission } from './submission.ts';

type Checks = (stage: Stage, sound: Submission) => Check[];

async function expectRefusal(stage: Stage, wrong: Submission, ...statuses: number[]): Promise<Answer> {
  const answer = await send(stage, wrong);
  assert.ok(statuses.includes(answer.status), `it answered ${answer.status}, not ${statuses.join(' or ')}`);
  return answer;
}

/**
 * The same submission from another caller, who has never touched the row and is granted the action regardless of role.
 */
function sentBy(other: Caller, sound: Submission): Submission {
  const { page, action, values } = sound;
  const grants = new Map([[page.id, new Set([action.name])]]);
  return {
    ...sound,
    caller: { ...other, login: STAND_IN, grants, features: compact([page.needs]) },
    values: pick(values, map(visibleInputs(action, other), 'field.name')),
  };
}

const refusal = (name: string, stage: Stage, wrong: Submission, ...statuses: number[]): Check => ({
  name,
  run: async () => void (await expectRefusal(stage, wrong, ...statuses)),
});

const missingInputs: Checks = (stage, sound) => {
  const names = map(
    sound.action.inputs.filter(({ required }) => required),
    'field.name',
  ).filter((name: string) => name in sound.values) as string[];
  const values = { ...sound.values, ...Object.fromEntries(names.map((name) => [name, null])) };
  const run = async (): Promise<void> => {
    const { body } = await expectRefusal(stage, { ...sound, values }, 400);
    const missed = difference(names, map(body.problems, 'field'));
    assert.equal(missed.length, 0, `the refusal does not name ${missed.join(', ')}`);
  };
  return names.length > 0 ? [{ name: 'is refused without its required inputs', run }] : [];
};

const staleVersion: Checks = (stage, sound) => {
  const { form } = sound;
  if (!form?.version) return [];
  const stale = { ...sound, form: { ...form, version: form.version + 1 } };
  return [refusal('is a 409 on a stale version', stage, stale, 409)];
};

/** The state alone is changed, in the table, so that nothing else can be the cause of the refusal. */
const wrongState: Checks = (stage, sound) => {
  const { entity, transition } = sound.action;
  if (transition?.from.kind !== 'in' || entity.store) return [];
  const { path, values: right } = transition.from;
  const [state] = difference([transition.to, ...map(path[0]?.options, 'value')], right);
  const run = async (): Promise<void> => {
    const moved = { id: sound.row?.id, [path[0]?.name ?? '']: state } as Row;
    await updateRows(stage.runtime.database.sql, entity, path, [moved], { keepsVersion: true });
    await expectRefusal(stage, sound, 409);
  };
  return state === undefined ? [] : [{ name: 'is a 409 from a wrong state', run }];
};

const outsiders: Checks = (stage, sound) => {
  const { page, action, caller, row } = sound;
  const kinds = outsiderKinds(stage.runtime);
  const own = caller.kind === MANAGER ? kinds : kinds.filter(([kind]) => kind === caller.kind);
  const limited = own.find(([kind]) => action.entity.scope.get(kind) !== 'all');
  const stranger = { ...caller, kind: own[0]?.[0] ?? '', grants: new Map([[page.id, new Set<string>()]]) };
  const outsider = limited && sentBy({ ...caller, kind: limited[0], reach: limited[1] }, sound);
  // For a new row, a plugin's rule may be the first to reject a reference that is out of scope.
  const statuses = row ? [403, 404] : [400, 403, 404, 409];
  return compact([
    refusal('is a 403 without its grant', stage, { ...sound, caller: stranger }, 403),
    outsider && refusal('is refused outside the scope', stage, outsider, ...statuses),
  ]);
};

const wrongHands: Checks = (stage, sound) => {
  const { action, caller, row } = sound;
  const { entity, transition } = action;
  if (!transition || !row) return [];
  const [login] = compact(transition.notBy.map(({ name }) => row[name])).map(String);
  const others = stage.cast.filter(
    (each) => matchingParties(action, each)?.length === 0 && entity.scope.has(each.kind),
  );
  const asOthers = async (): Promise<void> => {
    for (const other of uniqBy(others, 'kind')) await expectRefusal(stage, sentBy(other, sound), 403, 404);
  };
  return compact([
    others.length > 0 && { name: 'is refused to those who are no party to it', run: asOthers },
    login &&
      refusal(
        'is a 403 to one who has had a hand in the row',
        stage,
        { ...sound, caller: { ...caller, login } },
        403,
      ),
  ]);
};

export const refusalChecks: Checks = (stage, sound) =>
  [missingInputs, staleVersion, wrongState, outsiders, wrongHands].flatMap((checksOf) =>
    checksOf(stage, sound),
  );
