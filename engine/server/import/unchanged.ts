/** Finds the rows of a file that are already stored. */
import { mask } from '../../schema/access.ts';
import { normalizeName } from '../../schema/field-types/field-type.ts';
import { displayValue } from '../../schema/field-types/index.ts';
import { getOrThrow } from '../../schema/fields.ts';
import type { Json, Row } from '../../schema/json.ts';
import { equalsIgnoringCase } from '../../schema/letter-case.ts';
import type { Field } from '../../schema/model.ts';
import { msg } from '../../schema/messages.ts';
import { isValidDraft, type WriteContext } from '../write/draft.ts';
import { shownValue } from '../write/form.ts';
import type { RefLookup } from '../write/refs.ts';
import { duplicateProblem, findStoredDuplicates, keyTitles } from '../write/duplicates.ts';
import type { LineDraft } from './line-draft.ts';
import { normalizeListedNames } from './listed-names.ts';

function differs(
  cellValue: Json | undefined,
  stored: Json | undefined,
  field: Field,
  { runtime, catalog }: WriteContext,
): boolean {
  if (cellValue === stored || (field.ignoreCase && equalsIgnoringCase(cellValue, stored ?? ''))) return false;
  // An export has personal details masked.
  if (field.personal && stored && cellValue === mask(String(stored), field.personal)) return false;
  const check = runtime.registry.checks.get(field.check ?? '');
  if (check) return check(String(cellValue), catalog).value !== check(String(stored ?? ''), catalog).value;
  // Rules normalize the spelling of text, which must not count as a change when the same file is imported again.
  return field.type !== 'text' || normalizeName(String(cellValue)) !== normalizeName(String(stored ?? ''));
}

function storedText(row: Row, field: Field, refs: RefLookup[]): string {
  const label = refs.find((names) => names.field === field)?.labelOf(Number(row[field.name]));
  return label ?? String(displayValue(shownValue(row, field), field));
}

/**
 * Returns the drafts that equal a stored row, ignoring empty cells. A draft that has a stored row's key but other
 * values gets a problem.
 */
export async function findUnchanged(
  context: WriteContext,
  drafts: LineDraft[],
  refs: RefLookup[],
): Promise<Set<LineDraft>> {
  const { entity } = context;
  const unchanged = new Set<LineDraft>();
  const duplicates = await findStoredDuplicates(context, drafts.filter(isValidDraft));
  await normalizeListedNames(context, duplicates);
  for (const [draft, duplicate] of duplicates) {
    const { row, key } = duplicate;
    if (!row || entity.importGivenFields.some(({ name }) => row[name] !== draft.values[name])) {
      draft.problems.push(duplicateProblem({ key }));
      continue;
    }
    if (!duplicate.isCurrent) {
      draft.problems.push({
        field: key.fields[0]?.name,
        message: msg('{titles}属于一条已删除的记录，不能再用', { titles: keyTitles(key) }),
      });
      continue;
    }
    for (const [name, value] of Object.entries(draft.cellValues)) {
      const field = getOrThrow(entity.fields, name);
      if (field.shownAs && value === row[field.shownAs]) continue;
      const isSame = field.addMissing?.matchedByRule
        ? normalizeName(draft.typedNames?.[name] ?? '') === normalizeName(storedText(row, field, refs))
        : !differs(value, row[name], field, context);
      if (isSame) continue;
      const values = { titles: keyTitles(key), stored: storedText(row, field, refs) };
      draft.problems.push({
        field: name,
        message: msg('已有{titles}相同的记录，但它的这一项是“{stored}”', values),
      });
    }
    if (isValidDraft(draft)) unchanged.add(Object.assign(draft, { values: row }));
  }
  return unchanged;
}
