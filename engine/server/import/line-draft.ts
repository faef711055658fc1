import { InvalidValueError } from '../../schema/field-types/field-type.ts';
import { isRequiredWithoutDefault } from '../../schema/fields.ts';
import { formSchema } from '../../schema/field-types/form-schema.ts';
import type { Values } from '../../schema/json.ts';
import type { Catalog } from '../../schema/model.ts';
import { msg } from '../../schema/messages.ts';
import type { Draft, FieldProblem } from '../write/draft.ts';
import type { RefLookup } from '../write/refs.ts';
import type { Disambiguator } from './combinations.ts';
import { createColumnReader } from './read-cell.ts';
import type { SheetLine } from './sheet.ts';
import { isShifted, type Table } from './table.ts';
import { createValidator } from '../write/input-values.ts';

export interface LineDraft extends Draft {
  line: SheetLine;
  /** The values in the row's cells, before defaults and rules are applied. */
  cellValues: Values;
}

interface LineReaderOptions {
  catalog: Catalog;
  refs: RefLookup[];
  disambiguators: Disambiguator[];
  /** The values that every row starts from. */
  base: Values;
  issuing: boolean;
}

export function createLineReader(
  table: Table,
  { catalog, refs, disambiguators, base, issuing }: LineReaderOptions,
): (line: SheetLine) => LineDraft {
  const columns = table.columns.flatMap((column) =>
    column.field ? { field: column.field, read: createColumnReader(column, column.field, catalog) } : [],
  );
  const inputs = columns.map(({ field }) => ({
    field,
    required: isRequiredWithoutDefault(field) && !(issuing && field.issue),
  }));
  const validate = createValidator(formSchema(inputs));

  return (line) => {
    const cellValues: Values = {};
    const problems: FieldProblem[] = [];
    const draft: LineDraft = { line, cellValues, values: cellValues, problems, warnings: [] };
    if (isShifted(line, table)) {
      problems.push({ message: msg('这一行比表头多出几列，可能有含分隔符的内容没有加引号') });
      return draft;
    }
    for (const { field, read } of columns) {
      try {
        const value = read(line.cells);
        if (value !== undefined) cellValues[field.name] = value;
      } catch (error) {
        if (!(error instanceof InvalidValueError)) throw error;
        problems.push({ field: field.name, message: error.phrase });
      }
    }
    for (const disambiguate of disambiguators) disambiguate(draft);
    // A name that may be new is validated as text, before it becomes an id. Other names are resolved first.
    for (const names of refs) if (!names.field.addMissing) names.resolve(draft);
    problems.push(
      ...validate(cellValues).filter(({ field }) => !problems.some((problem) => problem.field === field)),
    );
    for (const names of refs) if (names.field.addMissing) names.resolve(draft);
    draft.values = { ...base, ...cellValues };
    return draft;
  };
}
