import { Alert } from 'antd';
import type { ReactNode } from 'react';
import { t } from '../language.ts';
import { SchemaReloadsContext } from './schema-reloads.ts';
import { useSchemaWatch } from './useSchemaWatch.ts';
import './watch.css';

/** Reloads its children when a schema file is saved, and shows the errors if the schemas are invalid. */
export default function SchemaWatcher({ children }: { children: ReactNode }): ReactNode {
  const { reloads, errors } = useSchemaWatch();
  const text = errors.join('\n');
  return (
    <>
      <SchemaReloadsContext.Provider value={reloads}>{children}</SchemaReloadsContext.Provider>
      {text && (
        <Alert
          key={text}
          className="watch-errors"
          type="error"
          showIcon
          closable
          message={t('配置文件有错误，当前显示的仍是上一个正确的版本')}
          description={<pre>{text}</pre>}
        />
      )}
    </>
  );
}
