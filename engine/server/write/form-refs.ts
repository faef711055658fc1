/** The initial values of a form's refs. Their rows may be missing from the dropdowns, as a disabled row is. */
import type { Values } from '../../schema/json.ts';
import type { Input, WriteEndpoint } from '../../schema/model.ts';
import { type Message, msg } from '../../schema/messages.ts';
import type { CurrentChoices } from '../../schema/view/views.ts';
import type { Context } from '../runtime.ts';
import type { Params } from '../params.ts';
import { createValueFormatter } from './log-entries.ts';
import { formatProblem, type WriteContext } from './draft.ts';
import { isOfferedInForm, notOffered } from './offered-refs.ts';
import { isRefInScope } from './refs.ts';

/** Reads the ids that the URL gives for ref inputs. An id outside the caller's scope is left out, with a note. */
export async function presetRefs(
  context: Context,
  writer: WriteEndpoint,
  inputs: Input[],
  params: Params | undefined,
): Promise<{ values: Values; notes: Message[] }> {
  const values: Values = {};
  const notes: Message[] = [];
  for (const { field, title } of inputs) {
    const id = field.target && params?.id(field.name);
    if (!id) continue;
    if (!(await isRefInScope(context, field, id)))
      notes.push(
        msg('这条记录的{title}不在您的权限范围内，请另选，或交给有权限的单位办理', {
          title: msg(title),
        }),
      );
    else if (await isOfferedInForm(context, writer, field, id)) values[field.name] = id;
    else notes.push(formatProblem(notOffered(field), writer.action.entity));
  }
  return { values, notes };
}

/** Returns for each of these rows the id and the label of what its refs point at. */
export async function currentChoices(context: WriteContext, rows: Values[]): Promise<CurrentChoices[]> {
  const show = await createValueFormatter(context, rows);
  return rows.map((values) =>
    Object.fromEntries(
      Object.entries(values).flatMap(([name, value]) => {
        const field = context.entity.fields.get(name);
        return field?.target && typeof value === 'number'
          ? [[name, { value: String(value), label: show(field, value) }]]
          : [];
      }),
    ),
  );
}
