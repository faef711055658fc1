import { Alert, Button } from 'antd';
import type { ReactNode } from 'react';
import { Link } from 'react-router-dom';
import { JOBS_PAGE } from '../../schema/protocol.ts';
import { t } from '../language.ts';
import type { JobTracker } from './useJob.ts';

/** Tells the user that a job continues in the background, links to the jobs page, and offers to cancel it. */
export function JobNotice({ cancel }: Pick<JobTracker, 'cancel'>): ReactNode {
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
