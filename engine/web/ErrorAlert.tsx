import { Alert, Button } from 'antd';
import type { ReactNode } from 'react';
import { ApiError } from './api-error.ts';
import { t } from './language.ts';

export function ErrorAlert({ error, retry }: { error?: Error; retry?: () => void }): ReactNode {
  // The same request would be refused again.
  const isBadRequest = error instanceof ApiError && error.status === 400;
  const action = retry && !isBadRequest && (
    <Button size="small" onClick={retry}>
      {t('重试')}
    </Button>
  );
  return error && <Alert className="notice" type="error" showIcon message={error.message} action={action} />;
}
