/**
 * A save rule may replace a typed name by its spelling in the dropdown. Importing the same file again must still report
 * its rows as unchanged.
 */
import { map } from 'lodash-es';
import { storedFields } from '../../schema/fields.ts';
import { isEmpty, type Row } from '../../schema/json.ts';
import { applySaveRules } from '../write/validate.ts';
import { createDraft, type WriteContext } from '../write/draft.ts';
import type { LineDraft } from './line-draft.ts';

/** If the rule would turn a cell's text into the stored row's value, the cell is treated as holding that value. */
export async function normalizeListedNames(
  context: WriteContext,
  duplicates: Map<LineDraft, { row?: Row }>,
): Promise<void> {
  for (const { name } of storedFields(context.entity).filter(
    ({ type, dropdown }) => type === 'text' && dropdown,
  )) {
    const trials = [...duplicates].flatMap(([{ cellValues }, { row }]) =>
      row && !isEmpty(cellValues[name]) && cellValues[name] !== row[name]
        ? { cellValues, row, trial: createDraft({ ...row, [name]: cellValues[name] }, row) }
        : [],
    );
    if (trials.length === 0) continue;
    await applySaveRules(context, map(trials, 'trial'));
    for (const { cellValues, row, trial } of trials)
      if (trial.values[name] === row[name]) cellValues[name] = row[name];
  }
}
