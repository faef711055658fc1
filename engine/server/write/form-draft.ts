import { isEqual, memoize } from 'lodash-es';
import { InvalidValueError } from '../../schema/field-types/field-type.ts';
import { isFile } from '../../schema/field-types/index.ts';
import { formSchema, isInputShown } from '../../schema/field-types/form-schema.ts';
import { isEmpty, type Values } from '../../schema/json.ts';
import type { Field, Input } from '../../schema/model.ts';
import { msg } from '../../schema/messages.ts';
import { checkFileType } from '../file-store.ts';
import { keepUploads } from '../files/pending-uploads.ts';
import { type Draft, createDraft, hasChanged, type WriteContext } from './draft.ts';
import { prefillRow, initialFormValues } from './form.ts';
import { defaultsOf } from './defaults.ts';
import type { StoredRow } from './stored-rows.ts';
import { createValidator, parseInput } from './input-values.ts';

/** Caches file look-ups for one write. A bulk write names the same files for each row, and the store may be remote. */
const fileLookups = new WeakMap<WriteContext, (key: string) => Promise<boolean>>();

async function checkFiles(context: WriteContext, field: Field, keys: string[]): Promise<void> {
  const isStored = fileLookups.get(context) ?? memoize((key: string) => context.runtime.files.has(key));
  fileLookups.set(context, isStored);
  for (const key of keys) {
    const problem = (await isStored(key)) ? checkFileType(key, field) : '文件不存在，请重新上传';
    if (problem) throw new InvalidValueError(problem);
  }
}

/** Applies a submitted form to the stored row, or to a new one, and validates it against the form's JSON Schema. */
export async function draftFromForm(
  context: WriteContext,
  inputs: Input[],
  submitted: Values,
  stored?: StoredRow,
): Promise<Draft> {
  const draft = createDraft({ ...(stored?.row ?? defaultsOf(context.entity, context)) }, stored?.row);
  const edited = prefillRow(context.action, stored);
  const shown = initialFormValues(inputs, context, edited);
  const trimmed = Object.entries({ ...shown, ...submitted }).map(
    ([name, value]) => [name, typeof value === 'string' ? value.trim() : value] as const,
  );
  const isAttached = (name: string): boolean =>
    ['files', 'tree'].includes(context.entity.fields.get(name)?.type ?? '');
  const form: Values = Object.fromEntries(
    trimmed.filter(([name, value]) => !isEmpty(value) && !(isEqual(value, []) && isAttached(name))),
  );
  // A masked value that comes back as it was shown is unchanged, so it is not validated.
  const isUntouched = ({ name }: Field): boolean => edited !== undefined && isEqual(form[name], shown[name]);
  const checkedInputs = inputs
    .filter(({ field }) => !(field.personal && field.name in form && isUntouched(field)))
    .map((input) => ({ ...input, required: input.required && isInputShown(input, form) }));
  draft.problems.push(...createValidator(formSchema(checkedInputs))(form));

  // Unchanged files are kept too, since one that the store had lost may have been uploaded again.
  await keepUploads(
    context,
    checkedInputs.flatMap(({ field }) => (isFile(field) ? (form[field.name] ?? []) : [])).map(String),
  );

  for (const input of checkedInputs) {
    const { field } = input;
    const { name } = field;
    const value = form[name];
    if (isUntouched(field) || draft.problems.some((problem) => problem.field === name)) continue;
    // A required field keeps its default or its stored value while its input is hidden.
    if (value === undefined && field.required && !isInputShown(input, form)) continue;
    try {
      if (isFile(field) && value) await checkFiles(context, field, [value].flat().map(String));
      draft.values[name] = value === undefined ? null : parseInput(value, field);
    } catch (error) {
      if (!(error instanceof InvalidValueError)) throw error;
      draft.problems.push({ field: name, message: error.phrase });
    }
  }
  return draft;
}

/** Rejects changes to locked fields. Call it before the save rules run, since they may change those fields. */
export function rejectLockedChanges(draft: Draft, { lockedFields }: StoredRow): void {
  for (const [field, reason] of lockedFields) {
    if (hasChanged(draft, field))
      draft.problems.push({
        field: field.name,
        message: reason ? msg(reason) : msg('保存后不能再修改'),
      });
  }
}
