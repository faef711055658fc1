import { StarOutlined, TableOutlined } from '@ant-design/icons';
import { Button, Popover } from 'antd';
import { lazy, type ReactNode, useState } from 'react';
import { Deferred } from '../Deferred.tsx';
import { t } from '../language.ts';
import type { ListParts } from './Toolbar.tsx';

const ColumnChooser = lazy(() => import('./ColumnChooser.tsx'));
const ViewChooser = lazy(() => import('./ViewChooser.tsx'));

export function PersonalButtons(props: ListParts): ReactNode {
  const [shown, show] = useState<string>();
  const popover = (name: string, content: ReactNode, button: ReactNode): ReactNode => (
    <Popover
      trigger="click"
      placement="bottomRight"
      destroyOnHidden
      open={shown === name}
      onOpenChange={(isOpen) => show((last) => (isOpen ? name : last === name ? undefined : last))}
      content={<Deferred fallback={<div className="chooser" />}>{content}</Deferred>}
    >
      {button}
    </Popover>
  );
  return (
    <>
      {popover(
        'views',
        <ViewChooser {...props} onDone={() => show(undefined)} />,
        <Button icon={<StarOutlined aria-hidden />}>{props.views.open?.name ?? t('视图')}</Button>,
      )}
      {popover(
        'columns',
        <ColumnChooser {...props} />,
        <Button icon={<TableOutlined aria-hidden />}>{t('列设置')}</Button>,
      )}
    </>
  );
}
