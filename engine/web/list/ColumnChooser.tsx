import { Button, Checkbox } from 'antd';
import { filter } from 'lodash-es';
import type { ReactNode } from 'react';
import { t } from '../language.ts';
import { SortableList } from '../SortableList.tsx';
import type { ListProps } from './Toolbar.tsx';

export default function ColumnChooser({ views }: Pick<ListProps, 'views'>): ReactNode {
  const { columns } = views.page;
  const isOne = filter(columns, 'display').length === 1;
  return (
    <div className="chooser">
      <div className="lines">
        <SortableList items={columns} onChange={views.arrange}>
          {({ name, title, display }) => (
            <Checkbox
              checked={display}
              disabled={display && isOne}
              onChange={() =>
                views.arrange(
                  columns.map((column) => (column.name === name ? { ...column, display: !display } : column)),
                )
              }
            >
              {title}
            </Checkbox>
          )}
        </SortableList>
      </div>
      <Button block onClick={() => views.arrange()}>
        {t('恢复默认列')}
      </Button>
    </div>
  );
}
