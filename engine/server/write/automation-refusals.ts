/** The problems of an automation's write are in no input of the user's form, so they name the automation and the row. */
import { compact } from 'lodash-es';
import { canSee } from '../../schema/access.ts';
import type { Automation } from '../../schema/automation-model.ts';
import { needsNoGrants } from '../../schema/caller.ts';
import { msg } from '../../schema/messages.ts';
import type { Entity } from '../../schema/model.ts';
import { readByIds } from '../query/read-by-ids.ts';
import type { Context } from '../runtime.ts';
import { type FieldProblem, formatProblem, throwIfProblems, type WriteContext } from './draft.ts';

/** The entity's title, with the row's label if the user who set the automation off may read it. */
export async function nameRow(context: Context, entity: Entity, id: number): Promise<string> {
  const { label, title } = entity;
  const caller = needsNoGrants(context.caller)
    ? context.caller
    : { ...context.caller, unscopedReason: undefined };
  const [row] = canSee(label, caller) ? await readByIds({ ...context, caller }, entity, [id], [label]) : [];
  return compact([context.t(title), row?.[label.name]]).join(' ');
}

export function refuseAutomation(
  context: WriteContext,
  { title }: Automation,
  row: string,
  problems: FieldProblem[],
): void {
  const described = problems.map((problem) => ({
    message: msg('“{automation}”无法保存{row}：{message}', {
      automation: msg(title),
      row,
      message: formatProblem(problem, context.entity),
    }),
  }));
  throwIfProblems(context, 'conflict', described);
}
