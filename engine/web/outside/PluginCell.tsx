import type { ReactNode } from 'react';
import type { CellProps } from '../../public/web.d.ts';
import { t } from '../language.ts';
import { PluginPart } from './PluginPart.tsx';

/** The plain value is shown while the plugin's cell is loading, and if it fails. */
export function PluginCell({ name, ...given }: CellProps & { name: string }): ReactNode {
  const failed = (
    <span className="plugin-failed" title={t('插件 {name} 出错了，请联系管理员', { name })}>
      {given.children}
    </span>
  );
  return (
    <PluginPart
      kind="cells"
      name={name}
      given={given}
      subject={given.row}
      waiting={given.children}
      failed={failed}
    />
  );
}
