import { Checkbox, Input } from 'antd';
import { pick } from 'lodash-es';
import type { ReactNode } from 'react';
import type { ColumnConfig } from '../../schema/configure/columns.ts';
import { t } from '../language.ts';
import { SortableList } from '../SortableList.tsx';
import type { StructuredInputProps } from './input.ts';

/** Edits a column config: order by dragging, then name, display and sorting. */
export function ColumnsInput({ value, onChange }: StructuredInputProps): ReactNode {
  const columns = (value ?? []) as unknown as ColumnConfig[];
  const emitChange = (changed: ColumnConfig[]): void =>
    onChange(
      changed.map((column, index) => ({
        ...pick(column, 'columnCode', 'columnName', 'isDisplay', 'sortable', 'canSort'),
        displayOrder: index + 1,
      })),
    );
  const items = columns.map((column) => ({ ...column, name: column.columnCode, title: column.columnName }));
  return (
    <div className="columns-input">
      <p className="muted">{t('拖动左侧的手柄调整顺序；列名留空则用默认名称')}</p>
      <SortableList items={items} onChange={emitChange}>
        {({ columnCode, columnName, isDisplay, sortable, canSort }) => {
          const change = (changes: Partial<ColumnConfig>): void =>
            emitChange(
              columns.map((column) =>
                column.columnCode === columnCode ? { ...column, ...changes } : column,
              ),
            );
          return (
            <>
              <Input
                size="small"
                maxLength={64}
                aria-label={columnCode}
                value={columnName}
                onChange={({ target }) => change({ columnName: target.value })}
              />
              <code className="muted">{columnCode}</code>
              <Checkbox checked={isDisplay} onChange={({ target }) => change({ isDisplay: target.checked })}>
                {t('显示')}
              </Checkbox>
              <Checkbox
                checked={sortable}
                disabled={!canSort}
                onChange={({ target }) => change({ sortable: target.checked })}
              >
                {t('可排序')}
              </Checkbox>
            </>
          );
        }}
      </SortableList>
    </div>
  );
}
