/** Splits a form into the parts that are filled in one by one: its own inputs, and each line of its tables. */
import { filter, find, isEqual, map, omitBy, pick } from 'lodash-es';
import { isEmpty, type Json, type Values } from '../../schema/json.ts';
import { formatCellAddress } from '../../schema/lines.ts';
import type { Input, LineTable, WriteAction } from '../../schema/model.ts';
import type { FormInputView, TableView } from '../../schema/view/views.ts';
import type { FormInput, OpenForm } from './candidates.ts';

/** `address` is the field by which an error names the input. */
export type PartInput = FormInput & { address: string };

export interface FormPart {
  /** For a line, the form as if it were that line's own. */
  openForm: OpenForm;
  inputs: PartInput[];
  /** The values of the inputs that cannot be changed. */
  fixed: Values;
  table?: TableView;
}

function partOf(
  openForm: OpenForm,
  form: LineTable | WriteAction,
  views: FormInputView[],
  addressOf: (name: string) => string,
): FormPart {
  const inputs = views
    .filter(({ disabled }) => !disabled)
    .map((view) => ({
      ...(find(form.inputs, { field: { name: view.name } }) as Input),
      view,
      example: form.examples[view.name],
      address: addressOf(view.name),
    }));
  return { openForm, inputs, fixed: pick(openForm.form.values, map(filter(views, 'disabled'), 'name')) };
}

/** Every stored line is edited. A table that has none gets one. */
function partsOfTable(openForm: OpenForm, table: TableView): FormPart[] {
  const { form, action } = openForm;
  const linked = action.tables.find(({ field }) => field.name === table.name);
  const stored = form.values[table.name] as Values[];
  if (!linked || table.disabled) return [];
  return (stored.length === 0 && table.canAdd ? [undefined] : stored).map((line, index) => {
    const values = line ?? table.blank;
    const ofLine = {
      ...openForm,
      row: line as OpenForm['row'],
      model: undefined,
      carried: undefined,
      form: { ...form, values },
    };
    const views = table.inputs.map((view) => ({
      ...view,
      disabled: table.lines[index]?.locked.includes(view.name) ?? false,
    }));
    return {
      ...partOf(ofLine, linked, views, (column) => formatCellAddress({ table: table.name, index, column })),
      table,
    };
  });
}

export function splitForm(openForm: OpenForm): FormPart[] {
  const { action, form } = openForm;
  return [
    partOf(openForm, action, form.inputs, (name) => name),
    ...form.tables.flatMap((table) => partsOfTable(openForm, table)),
  ];
}

/** Adds a part's values to those of the call. A line sends only its id and the cells that it changes. */
export function addPart(call: Values, { table, openForm: { row } }: FormPart, values: Values): Values {
  if (!table) return { ...call, ...values };
  const cells = omitBy(values, (value, name) => isEmpty(value) || isEqual(value, row?.[name]));
  return {
    ...call,
    [table.name]: [...((call[table.name] ?? []) as Json[]), { ...pick(row, 'id'), ...cells } as Json],
  };
}
