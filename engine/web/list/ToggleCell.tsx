import { App, Switch } from 'antd';
import type { ReactNode } from 'react';
import { displayValue } from '../../schema/field-types/index.ts';
import type { Row } from '../../schema/json.ts';
import type { ColumnView } from '../../schema/view/views.ts';
import { useApi } from '../api.ts';
import type { WriteProps } from '../form/useWrite.ts';
import { t } from '../language.ts';
import { useAsyncAction } from '../useAsyncAction.ts';
import { isActionAvailable } from './RowActions.tsx';

/** A switch that runs a row action when clicked. It shows the saved value, with no optimistic update. */
export function ToggleCell({
  row,
  column,
  action,
  label,
  onChanged,
}: {
  row: Row;
  column: ColumnView;
  action: WriteProps['action'];
  label: string;
  onChanged: () => void;
}): ReactNode {
  const api = useApi();
  const { message, modal } = App.useApp();
  const [send, isBusy] = useAsyncAction(async (value: boolean) => {
    try {
      await api.call(action.url, { method: action.method, data: { id: row.id, [column.name]: value } });
    } catch (error) {
      void message.error((error as Error).message);
    }
    onChanged();
  });
  const change = (isOn: boolean): void => {
    if (isOn || !action.warning) send(isOn);
    else
      modal.confirm({
        title: t('确认停用{label}？', { label }),
        content: action.warning,
        onOk: () => send(false),
      });
  };
  return (
    <span className="toggle">
      <Switch
        size="small"
        aria-label={`${label} ${column.title}`}
        checked={row[column.name] === true}
        loading={isBusy}
        disabled={!isActionAvailable(action, row)}
        onChange={change}
      />
      {displayValue(row[column.name], column)}
    </span>
  );
}
