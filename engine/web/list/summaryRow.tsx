import { Table } from 'antd';
import type { ReactNode } from 'react';
import { captionColumnOf, exportedColumns } from '../../schema/view/export-sheet.ts';
import { isNumber } from '../../schema/field-types/index.ts';
import type { Row, Values } from '../../schema/json.ts';
import type { PageView } from '../../schema/view/views.ts';
import { t } from '../language.ts';
import { tableColumn } from '../values/tableColumn.tsx';
import type { CellRenderer } from './ListTable.tsx';

/** It stays in sight under the header. The table looks for this very element, so it is no component. */
export function summaryRow(page: PageView, summary: Values, cell: CellRenderer | undefined): ReactNode {
  const caption = captionColumnOf(page);
  return (
    <Table.Summary fixed="top">
      <Table.Summary.Row>
        {exportedColumns(page).map((column, index) => (
          <Table.Summary.Cell
            key={column.name}
            index={index}
            className={tableColumn(column).className}
            align={isNumber(column) ? 'right' : 'left'}
          >
            {column === caption ? t('合计') : cell?.(summary as Row, column)}
          </Table.Summary.Cell>
        ))}
      </Table.Summary.Row>
    </Table.Summary>
  );
}
