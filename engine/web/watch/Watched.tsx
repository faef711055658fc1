import { Alert } from 'antd';
import type { ReactNode } from 'react';
import { t } from '../language.ts';
import { SavesContext } from './saves.ts';
import { useWatch } from './useWatch.ts';
import './watch.css';

/** Reloads its children when a schema file is saved, and shows the errors if the schemas are invalid. */
export default function Watched({ children }: { children: ReactNode }): ReactNode {
  const { reloads, errors } = useWatch();
  const text = errors.join('\n');
  return (
    <>
      <SavesContext.Provider value={reloads}>{children}</SavesContext.Provider>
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
