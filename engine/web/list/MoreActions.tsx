import { Dropdown, type MenuProps } from 'antd';
import { type ReactNode, useState } from 'react';
import { t } from '../language.ts';

/** Every row has this button, so its menu is not created until the first click. */
export function MoreActions({ items }: { items: MenuProps['items'] }): ReactNode {
  const [isOpen, setOpen] = useState<boolean>();
  const button = (
    <button
      type="button"
      className="row-link"
      onClick={isOpen === undefined ? () => setOpen(true) : undefined}
    >
      {t('更多')}
    </button>
  );
  if (isOpen === undefined) return button;
  return (
    <Dropdown menu={{ items }} trigger={['click']} autoFocus open={isOpen} onOpenChange={setOpen}>
      {button}
    </Dropdown>
  );
}
