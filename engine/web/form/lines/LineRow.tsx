import { compact, find, omit } from 'lodash-es';
import { memo, type ReactNode } from 'react';
import { isInputShown } from '../../../schema/field-types/form-schema.ts';
import { displayValue, isFile, isNumber } from '../../../schema/field-types/index.ts';
import type { Values } from '../../../schema/json.ts';
import type { FormInputView, FormItemView, TableView } from '../../../schema/view/views.ts';
import { t } from '../../language.ts';
import { Control } from '../Control.tsx';
import { applyDependencies } from '../form-inputs.ts';
import type { CellChange, Line } from './lines.ts';

interface Props {
  view: TableView;
  /** The prefix of the ids of its inputs. */
  tableId: string;
  line: Line;
  /** Whether its cells are inputs. Otherwise they are text, which is far quicker to render, until one gets the focus. */
  isEditing: boolean;
  results?: Values;
  problems?: Record<string, string>;
  onChange: (key: number, column: string, change: CellChange) => void;
  onRemove: (key: number) => void;
}

export function isNumeric({ inputs }: TableView, { name, result }: FormItemView): boolean {
  const kind = result ?? find(inputs, { name });
  return kind !== undefined && isNumber(kind);
}

function cellText({ values, current }: Line, input: FormInputView): string | number {
  return input.locked ?? current[input.name]?.label ?? displayValue(values[input.name], input);
}

function CellContent({
  view,
  tableId,
  line,
  isEditing,
  onChange,
  input,
}: Props & { input: FormInputView }): ReactNode {
  const { name } = input;
  if (!isInputShown(input, line.values)) return null;
  if (view.disabled || line.locked.includes(name))
    return <div className="cell-text">{cellText(line, input)}</div>;
  // An upload must not be cut off when the focus leaves its line.
  if (!isEditing && !isFile(input))
    return (
      <div className="cell-text editable" tabIndex={0}>
        {cellText(line, input)}
      </div>
    );
  const id = `${tableId}_${line.key}_${name}`;
  return (
    <>
      <label htmlFor={id} className="cell-label">
        {input.title}
      </label>
      <Control
        id={id}
        input={{ ...applyDependencies(input, line.values), current: line.current[name] }}
        value={line.values[name]}
        onChange={(value, label) => onChange(line.key, name, { value, label })}
      />
    </>
  );
}

function Row(props: Props): ReactNode {
  const { view, line, results, onRemove } = props;
  const problems = { ...props.problems, ...line.unread };
  // A problem of the whole line, or of a field that has no column, is shown in the first cell.
  const general = Object.values(
    omit(
      problems,
      view.columns.map(({ name }) => name),
    ),
  );
  const isStored = line.values.id !== undefined;
  const mayRemove = !view.disabled && (!isStored || (view.canRemove && !line.mustStay));
  const renderCell = (column: FormItemView, position: number): ReactNode => {
    const { name, title, result } = column;
    const input = find(view.inputs, { name });
    const messages = compact([problems[name], ...(position === 0 ? general : [])]);
    const classes = compact([isNumeric(view, column) && 'number', messages.length > 0 && 'invalid']);
    return (
      <td key={name} data-column={name} data-title={title} className={classes.join(' ')}>
        {input && <CellContent {...props} input={input} />}
        {result && <div className="cell-text">{displayValue(results?.[name], result)}</div>}
        {messages.length > 0 && <div className="problem">{messages.join(t('；'))}</div>}
      </td>
    );
  };
  return (
    <tr data-line={line.key}>
      <td className="line-number" />
      {view.columns.map(renderCell)}
      <td className="line-actions">
        {mayRemove && (
          <button type="button" aria-label={t('删除这一行')} onClick={() => onRemove(line.key)}>
            ×
          </button>
        )}
      </td>
    </tr>
  );
}

/** One line. CSS counts its number, so that removing a line does not render those below it again. */
export const LineRow = memo(Row);
