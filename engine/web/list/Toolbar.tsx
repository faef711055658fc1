import { PlusOutlined, ReloadOutlined, UploadOutlined } from '@ant-design/icons';
import { Button } from 'antd';
import type { ReactNode } from 'react';
import type { PageView } from '../../schema/view/views.ts';
import { t } from '../language.ts';
import type { StartedAction } from '../started-action.ts';
import { ExportButton } from './ExportButton.tsx';
import { PersonalButtons } from './PersonalButtons.tsx';
import { BulkActions } from './BulkActions.tsx';
import type { ListState } from './useList.ts';
import type { PersonalViews } from './usePersonalViews.ts';

export interface ListProps {
  page: PageView;
  list: ListState;
  views: PersonalViews;
  start: (started: StartedAction) => void;
}

function Heading({ page }: Pick<ListProps, 'page'>): ReactNode {
  const legend = page.rowColor?.options?.filter(({ color }) => color);
  return (
    <div className="heading">
      <h1>{page.title}</h1>
      {page.description && <span className="muted">{page.description}</span>}
      {legend?.map(({ value, title, color }) => (
        <span key={value} className={`legend tint-${color}`}>
          {title}
        </span>
      ))}
    </div>
  );
}

export function Toolbar(props: ListProps): ReactNode {
  const { page, list, start } = props;
  const preset = Object.fromEntries(
    page.filters.flatMap(
      ({ immediate, name, field }) =>
        (immediate && list.query.filters[name]?.map((value) => [field, value] as const)) || [],
    ),
  );
  return (
    <div className="list-toolbar">
      <Heading page={page} />
      <div className="buttons">
        {list.selectedRows.length > 0 && <BulkActions {...props} />}
        {page.actions.map((action) => (
          <Button
            key={action.name}
            icon={action.kind === 'import' ? <UploadOutlined aria-hidden /> : <PlusOutlined aria-hidden />}
            onClick={() => start({ action, ids: [], preset })}
          >
            {action.title}
          </Button>
        ))}
        {page.export && <ExportButton page={page} list={list} {...page.export} />}
        {page.personal && <PersonalButtons {...props} />}
        <Button
          type="text"
          icon={<ReloadOutlined aria-hidden />}
          aria-label={t('重新加载')}
          title={t('重新加载')}
          onClick={list.rows.reload}
        />
      </div>
    </div>
  );
}
