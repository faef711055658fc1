import { Typography } from 'antd';
import type { ReactNode } from 'react';
import type { Secret } from '../../schema/view/views.ts';

export function Secrets({ secrets }: { secrets: Secret[] }): ReactNode {
  return secrets.map(({ title, value }) => (
    <p key={title} className="secret">
      {title}
      <Typography.Text code copyable>
        {value}
      </Typography.Text>
    </p>
  ));
}
