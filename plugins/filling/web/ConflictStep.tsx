import { Alert, Button } from 'antd';
import type { ReactNode } from 'react';
import { t } from 'qiping/web';
import type { Desk } from './useDesk.ts';

/** Neither button has the focus, so that pressing Enter out of habit cannot choose between two weights. */
export function ConflictStep({ desk }: { desk: Desk }): ReactNode {
  return (
    <div className="desk-step">
      <Alert type="error" showIcon message={desk.scanned?.conflict?.result.Message} />
      <div className="buttons">
        <Button size="large" onClick={desk.keepStored}>
          {t('先前的读数无误')}
        </Button>
        <Button size="large" type="primary" onClick={desk.recordAgain}>
          {t('按新读数另记一条')}
        </Button>
      </div>
    </div>
  );
}
