import type { ReactNode } from 'react';
import type { CellProps } from '../web-plugin.ts';
import { t } from '../language.ts';
import { PluginComponent } from './PluginComponent.tsx';

/** The plain value is shown while the plugin's cell is loading, and if it fails. */
export function PluginCell({ name, ...given }: CellProps & { name: string }): ReactNode {
  const failed = (
    <span className="plugin-failed" title={t('插件 {name} 出错了，请联系管理员', { name })}>
      {given.children}
    </span>
  );
  return (
    <PluginComponent
      kind="cells"
      name={name}
      componentProps={given}
      resetKey={given.row}
      loadingFallback={given.children}
      errorFallback={failed}
    />
  );
}
