import { Alert, Button } from 'antd';
import type { ReactNode } from 'react';
import { Link } from 'react-router-dom';
import { JOBS_PAGE } from '../../schema/protocol.ts';
import { t } from '../language.ts';
import type { Following } from './useJob.ts';

/** Under a job's progress: that the user need not wait for it, where to find it, and how to stop it. */
export function JobNotice({ cancel }: Pick<Following, 'cancel'>): ReactNode {
  return (
    <Alert
      showIcon
      message={
        <>
          {t('关闭窗口后任务仍会继续，结果在：')}
          <Link to={`/${JOBS_PAGE}`}>{t('后台任务')}</Link>
        </>
      }
      action={
        <Button size="small" danger onClick={cancel}>
          {t('取消任务')}
        </Button>
      }
    />
  );
}
