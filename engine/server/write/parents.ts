/** A line that is written on its own, by a page, an import or a plugin, still follows its parent. */
import { groupBy, map, uniq } from 'lodash-es';
import { withoutScope } from '../../schema/access.ts';
import { storedFields } from '../../schema/fields.ts';
import type { Values } from '../../schema/json.ts';
import { MAX_LINES } from '../../schema/lines.ts';
import { type Message, msg } from '../../schema/messages.ts';
import { ALWAYS, type Field, type Owner } from '../../schema/model.ts';
import { RequestError } from '../errors.ts';
import { withIds } from '../query/query.ts';
import { readRows } from '../query/read.ts';
import { runAutomationsOfParents } from './automations.ts';
import { type Draft, hasChanged, type WriteContext } from './draft.ts';
import { tooManyLines } from './line-drafts.ts';
import { updateRows } from './statements.ts';
import { lockRowsInScope } from './stored-rows.ts';

function parentIdsOf({ ref }: Owner, rows: (Values | undefined)[]): number[] {
  return uniq(map(rows, ref.name)).filter((id) => typeof id === 'number');
}

function changedOnTheirOwn({ entity }: WriteContext, drafts: Draft[]): Draft[] {
  const fields = storedFields(entity);
  return drafts.filter((draft) => !draft.parent && fields.some((field) => hasChanged(draft, field)));
}

const bothSidesOf = ({ values, before }: Draft): (Values | undefined)[] => [values, before];

/** Locks these parents, and returns for each whose lines the caller may not change the reason. */
async function findRefusals(
  context: WriteContext,
  owner: Owner,
  ids: number[],
): Promise<Map<number, Message>> {
  const parents = await lockRowsInScope(context, owner.entity, ids);
  return new Map(
    ids.flatMap((id, index) => {
      const parent = parents[index];
      if (!parent || parent instanceof RequestError) return [[id, msg('记录不存在，或不在您的权限范围内')]];
      const reason = parent.lockedFields.get(owner.many);
      // A lock keeps users from changing the lines, and not the schema's own automations.
      return reason === undefined || context.automationChain ? [] : [[id, msg(reason || '保存后不能再修改')]];
    }),
  );
}

async function rejectExcessLines(
  context: WriteContext,
  { entity, many, ref }: Owner,
  drafts: Draft[],
): Promise<void> {
  const joining = groupBy(
    drafts.filter((draft) => draft.values[ref.name] && hasChanged(draft, ref)),
    ({ values }) => values[ref.name],
  );
  const ids = Object.keys(joining).map(Number);
  if (ids.length === 0) return;
  const count: Field = {
    name: 'count',
    title: many.title,
    type: 'integer',
    origin: { kind: 'count', path: [many] },
  };
  const parents = await readRows(
    withoutScope(context, 'the limit counts the lines that the caller cannot see'),
    {
      entity,
      where: withIds(entity, ids, ALWAYS),
      select: { count },
    },
  );
  for (const parent of parents)
    for (const { problems } of joining[parent.id]?.slice(Math.max(0, MAX_LINES - Number(parent.count))) ?? [])
      problems.push({ field: ref.name, message: tooManyLines() });
}

/** Adds a problem to each line whose parent is outside the caller's scope, has its lines locked, or is full. */
export async function checkParents(context: WriteContext, drafts: Draft[]): Promise<void> {
  const { owner } = context.entity;
  const changed = owner ? changedOnTheirOwn(context, drafts) : [];
  if (!owner || changed.length === 0) return;
  const refusals = await findRefusals(context, owner, parentIdsOf(owner, changed.flatMap(bothSidesOf)));
  for (const draft of changed) {
    const message = parentIdsOf(owner, bothSidesOf(draft))
      .map((id) => refusals.get(id))
      .find(Boolean);
    if (message) draft.problems.push({ message });
  }
  await rejectExcessLines(context, owner, changed);
}

/**
 * Raises the version of these lines' parents, so that a form that was opened before cannot undo the change. That
 * counts as an update of each parent.
 */
export async function touchParents(context: WriteContext, lines: (Values | undefined)[]): Promise<void> {
  const { owner } = context.entity;
  if (!owner) return;
  const ids = parentIdsOf(owner, lines);
  await updateRows(
    context.db,
    owner.entity,
    [],
    ids.map((id) => ({ id })),
  );
  await runAutomationsOfParents(context, owner, ids);
}

export function touchParentsOfDrafts(context: WriteContext, drafts: Draft[]): Promise<void> {
  return touchParents(
    context,
    context.entity.owner ? changedOnTheirOwn(context, drafts).flatMap(bothSidesOf) : [],
  );
}

/** Throws if this row is a line that its parent does not let the caller remove. */
export async function assertParentAllowsRemoval(context: WriteContext, row: Values): Promise<void> {
  const { owner } = context.entity;
  const [reason] = owner ? (await findRefusals(context, owner, parentIdsOf(owner, [row]))).values() : [];
  if (reason) throw new RequestError('conflict', reason);
}
