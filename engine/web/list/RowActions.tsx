import { Button } from 'antd';
import type { ReactNode } from 'react';
import type { Row } from '../../schema/json.ts';
import type { ActionView } from '../../schema/view/views.ts';
import type { Started } from './ActionDialog.tsx';

export function isOffered({ name, conditional }: ActionView, row: Row): boolean {
  return !conditional || (Array.isArray(row.rowActions) && row.rowActions.includes(name));
}

function addressFor(address: string, row: Row): string {
  return address.replace(/\{(\w+)\}/g, (_, name: string) => encodeURIComponent(String(row[name] ?? '')));
}

export function RowActions({
  actions,
  row,
  start,
}: {
  actions: ActionView[];
  row: Row;
  start: (started: Started) => void;
}): ReactNode {
  return actions
    .filter((action) => isOffered(action, row))
    .map((action) => {
      const behaviour =
        action.kind === 'link'
          ? { href: addressFor(action.address, row), target: '_blank', rel: 'noreferrer' }
          : { onClick: () => start({ action, ids: [row.id] }) };
      return (
        <Button
          key={action.name}
          className="row-action"
          type="link"
          size="small"
          danger={action.danger}
          {...behaviour}
        >
          {action.title}
        </Button>
      );
    });
}
