import { Alert, Button, Progress } from 'antd';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { type JobView, progressPercent } from '../../schema/view/job-view.ts';
import { Dialog } from '../Dialog.tsx';
import { t } from '../language.ts';
import { download } from './download.ts';
import { JobNotice } from './JobNotice.tsx';
import { useJob } from './useJob.ts';

function formatProgress({ state, done, total }: JobView): string {
  if (state === 'waiting') return t('排队中');
  return done ? t('正在导出 {done} / {total} 行', { done, total: total ?? done }) : t('正在查询');
}

function ExportResult({ state, Message, resultUrl }: JobView): ReactNode {
  if (state === 'cancelled') return <Alert showIcon type="warning" message={t('已取消')} />;
  if (!resultUrl)
    return <Alert showIcon type="error" message={t('导出错误：{cause}', { cause: Message ?? '' })} />;
  const again = (
    <Button size="small" onClick={() => void download(resultUrl)}>
      {t('下载')}
    </Button>
  );
  return <Alert showIcon type="success" message={Message} action={again} />;
}

/** Follows an export's job, and saves its workbook if the user is still there. */
export default function ExportDialog({ asked, onClose }: { asked: JobView; onClose: () => void }): ReactNode {
  const { job = asked, follow, cancel } = useJob();
  const [finishedJob, setFinishedJob] = useState<JobView>();
  const isFollowed = useRef(false);
  useEffect(() => {
    if (isFollowed.current) return;
    isFollowed.current = true;
    follow(asked).then(
      (last) => {
        setFinishedJob(last);
        if (last?.resultUrl) void download(last.resultUrl);
      },
      ({ message }: Error) => setFinishedJob({ ...asked, state: 'failed', Message: message }),
    );
  }, [asked, follow]);
  return (
    <Dialog
      title={t('导出')}
      width={600}
      onCancel={onClose}
      footer={<Button onClick={onClose}>{t('关闭')}</Button>}
    >
      {finishedJob ? (
        <ExportResult {...finishedJob} />
      ) : (
        <>
          <p role="status">{formatProgress(job)}</p>
          <Progress status="active" percent={progressPercent(job)} style={{ marginBottom: 12 }} />
          <JobNotice cancel={cancel} />
        </>
      )}
    </Dialog>
  );
}
