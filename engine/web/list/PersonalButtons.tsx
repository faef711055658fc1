import { StarOutlined, TableOutlined } from '@ant-design/icons';
import { Button, Popover } from 'antd';
import { lazy, type ReactNode, useId, useState } from 'react';
import { LazyBoundary } from '../LazyBoundary.tsx';
import { t } from '../language.ts';
import type { ListProps } from './Toolbar.tsx';

const ColumnChooser = lazy(() => import('./ColumnChooser.tsx'));
const ViewChooser = lazy(() => import('./ViewChooser.tsx'));

/** A button with a panel that comes next in the order of the Tab key, and that Escape closes. */
function PanelButton({
  icon,
  title,
  children,
}: {
  icon: ReactNode;
  title: string;
  children: (close: () => void) => ReactNode;
}): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const id = useId();
  const close = (): void => {
    setOpen(false);
    document.getElementById(id)?.focus();
  };
  return (
    <span className="panel-button" onKeyDown={({ key }) => key === 'Escape' && close()}>
      <Popover
        trigger="click"
        placement="bottomRight"
        destroyOnHidden
        open={isOpen}
        onOpenChange={setOpen}
        getPopupContainer={({ parentElement }) => parentElement as HTMLElement}
        content={<LazyBoundary fallback={<div className="chooser" />}>{children(close)}</LazyBoundary>}
      >
        <Button id={id} icon={icon} aria-expanded={isOpen}>
          <span className="name">{title}</span>
        </Button>
      </Popover>
    </span>
  );
}

export function PersonalButtons(props: ListProps): ReactNode {
  return (
    <>
      <PanelButton icon={<StarOutlined aria-hidden />} title={props.views.open?.name ?? t('视图')}>
        {(close) => <ViewChooser {...props} onDone={close} />}
      </PanelButton>
      <PanelButton icon={<TableOutlined aria-hidden />} title={t('列设置')}>
        {() => <ColumnChooser {...props} />}
      </PanelButton>
    </>
  );
}
