import { Alert, Button } from 'antd';
import type { ReactNode } from 'react';
import { t } from './language.ts';

export function ErrorAlert({ error, retry }: { error?: Error; retry?: () => void }): ReactNode {
  const action = retry && (
    <Button size="small" onClick={retry}>
      {t('重试')}
    </Button>
  );
  return error && <Alert className="notice" type="error" showIcon message={error.message} action={action} />;
}
