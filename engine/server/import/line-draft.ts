import { find } from 'lodash-es';
import { BadValue, type Cell, cellText } from '../../schema/field-types/field-type.ts';
import { typeOf } from '../../schema/field-types/index.ts';
import { readTypedDate, timeAlone } from '../../schema/field-types/typed-date.ts';
import { needsValue } from '../../schema/fields.ts';
import { formSchema } from '../../schema/form-schema.ts';
import type { Scalar, Values } from '../../schema/json.ts';
import type { Field } from '../../schema/model.ts';
import { phrase } from '../../schema/phrase.ts';
import { validatorOf } from '../write/admit.ts';
import type { Draft, Remark } from '../write/draft.ts';
import type { RefNames } from '../write/refs.ts';
import type { SheetLine } from './sheet.ts';
import { isShifted, type Table } from './table.ts';

export interface LineDraft extends Draft {
  line: SheetLine;
  /** What the row itself states, before defaults and rules. */
  stated: Values;
}

/** What people type where they have no value. In text, and in a choice, it may be the value. */
function isBlank(cell: Cell, { type }: Field): boolean {
  if (typeof cell !== 'string') return false;
  return (
    cell === '' ||
    (type !== 'text' && (/^[-/\\—]+$/.test(cell) || (cell === '无' && type !== 'enum' && type !== 'boolean')))
  );
}

const FORMULA_ERROR = /^#(N\/A|(REF|VALUE|DIV\/0|NUM|NULL)!|NAME\?|#+)$/;
const DITTO = /^(同上|〃)$/;

function readCell(cell: Cell, field: Field): Scalar {
  const value = cellText(cell);
  // Saved as text, a formula's error is only its name.
  if ((typeof cell === 'object' && 'error' in cell) || FORMULA_ERROR.test(value))
    throw new BadValue('是公式错误 {value}', { value });
  if (value.includes('\ufffd'))
    throw new BadValue('“{value}”含有乱码，请把文件另存为 .xlsx 后再导入', { value });
  if (field.type !== 'text' && DITTO.test(value))
    throw new BadValue('请写出具体的值，不要写“{value}”', { value });
  const type = typeOf(field.target ? { type: 'text' } : field);
  return type.fromCell?.(cell, field) ?? type.parse(cellText(cell), field);
}

function dated(cell: Cell, day: Cell | undefined): Cell {
  const time = timeAlone(cell);
  return time && day ? `${readTypedDate(day).slice(0, 10)} ${time}` : cell;
}

/** Gives the function that reads one of the table's rows over `base`. */
export function lineReader(
  table: Table,
  refs: RefNames[],
  base: Values,
  issuing: boolean,
): (line: SheetLine) => LineDraft {
  const columns = table.columns.flatMap(({ index, field }) => (field ? { index, field } : []));
  const inputs = columns.map(({ field }) => ({
    field,
    required: needsValue(field) && !(issuing && field.issue),
  }));
  const dayIndex = find(table.columns, 'isDay')?.index ?? -1;
  const validate = validatorOf(formSchema(inputs));

  return (line) => {
    const stated: Values = {};
    const problems: Remark[] = [];
    const draft: LineDraft = { line, stated, values: stated, problems, warnings: [] };
    if (isShifted(line, table)) {
      problems.push({ message: phrase('这一行比表头多出几列，可能有含分隔符的内容没有加引号') });
      return draft;
    }
    for (const { index, field } of columns) {
      const cell = line.cells[index] ?? '';
      try {
        if (!isBlank(cell, field))
          stated[field.name] = readCell(
            field.type === 'instant' ? dated(cell, line.cells[dayIndex]) : cell,
            field,
          );
      } catch (error) {
        if (!(error instanceof BadValue)) throw error;
        problems.push({ field: field.name, message: error.phrase });
      }
    }
    // A new name is validated as text, before it becomes an id; any other name, after.
    for (const names of refs) if (!names.field.addMissing) names.resolve(draft);
    problems.push(
      ...validate(stated).filter(({ field }) => !problems.some((problem) => problem.field === field)),
    );
    for (const names of refs) if (names.field.addMissing) names.resolve(draft);
    draft.values = { ...base, ...stated };
    return draft;
  };
}
