/** An export also lists withdrawn rows, such as voided ones. Importing it must not bring them back. */
import { memoize } from 'lodash-es';
import { cellText } from '../../schema/field-types/field-type.ts';
import { msg } from '../../schema/messages.ts';
import { findNotMatching } from '../write/validate.ts';
import { isValidDraft, type WriteContext } from '../write/draft.ts';
import type { LineDraft } from './line-draft.ts';
import type { Table } from './table.ts';
import { inEveryLanguage } from '../../schema/translations.ts';

export async function rejectWithdrawnRows(
  context: WriteContext,
  { columns }: Table,
  drafts: LineDraft[],
): Promise<void> {
  const { entity, catalog } = context;
  const titlesOf = memoize((title: string) => inEveryLanguage(catalog, title));
  const where = entity.identity?.where;
  for (const { index, exported: field } of columns) {
    if (!where || !field || !entity.lifecycles.some((lifecycle) => lifecycle.field.name === field.name))
      continue;
    const asExported = drafts.filter(isValidDraft).flatMap((draft) => {
      const state = cellText(draft.line.cells[index] ?? '');
      const option = field.options?.find(({ title }) => titlesOf(title).includes(state));
      return option ? { ...draft, state, values: { ...draft.values, [field.name]: option.value } } : [];
    });
    for (const { problems, state } of await findNotMatching(context, where, asExported))
      problems.push({ message: msg('这一行导出时的状态是“{state}”，不再导入', { state }) });
  }
}
