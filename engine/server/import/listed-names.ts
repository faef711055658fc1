/** An entity's rule may store a typed name as its dropdown lists it. The same file must not differ the second time. */
import { map } from 'lodash-es';
import { storedFields } from '../../schema/fields.ts';
import { isEmpty, type Row } from '../../schema/json.ts';
import { applySaveRules } from '../write/validate.ts';
import { createDraft, type WriteContext } from '../write/draft.ts';
import type { LineDraft } from './line-draft.ts';

/** Where the rule would turn a line's text into what its stored row has, the line is taken to state that. */
export async function normalizeListedNames(
  context: WriteContext,
  duplicates: Map<LineDraft, { row?: Row }>,
): Promise<void> {
  for (const { name } of storedFields(context.entity).filter(
    ({ type, dropdown }) => type === 'text' && dropdown,
  )) {
    const trials = [...duplicates].flatMap(([{ cellValues: stated }, { row }]) =>
      row && !isEmpty(stated[name]) && stated[name] !== row[name]
        ? { stated, row, trial: createDraft({ ...row, [name]: stated[name] }, row) }
        : [],
    );
    if (trials.length === 0) continue;
    await applySaveRules(context, map(trials, 'trial'));
    for (const { stated, row, trial } of trials)
      if (trial.values[name] === row[name]) stated[name] = row[name];
  }
}
