import { Alert, Button, Progress } from 'antd';
import type { ReactNode } from 'react';
import { type JobView, progressPercent } from '../../schema/view/job-view.ts';
import type { ImportReply } from '../../schema/view/views.ts';
import { Dialog } from '../Dialog.tsx';
import { ErrorAlert } from '../ErrorAlert.tsx';
import { JobNotice } from '../jobs/JobNotice.tsx';
import { t } from '../language.ts';
import type { DialogProps } from '../started-action.ts';
import { useConfirmedClose } from '../unsaved-input.ts';
import { ColumnMapping } from './ColumnMapping.tsx';
import { FileNotices, SheetChoice } from './FileNotices.tsx';
import { ImportRows } from './ImportRows.tsx';
import { ImportSource } from './ImportSource.tsx';
import { type ImportState, type ImportAction, useImport } from './useImport.ts';
import './import.css';

function ImportProgressBar({ state, step = 'reading', done = 0, total = 0 }: Partial<JobView>): ReactNode {
  const label = {
    reading: t('正在读取文件'),
    checking: t('正在检查 {done} / {total} 行', { done, total }),
    saving: t('正在保存 {done} / {total} 行', { done, total }),
  }[step];
  return (
    <div className="import-line" role="status">
      {state === 'waiting' ? t('排队中') : label}
      <Progress status="active" showInfo={false} percent={progressPercent({ step, done, total })} />
    </div>
  );
}

function ImportSummary({
  reply,
  isDone,
  downloadRefused,
}: { reply: ImportReply; isDone: boolean } & Pick<ImportState, 'downloadRefused'>): ReactNode {
  const counts = { accepted: reply.accepted, unchanged: reply.unchanged, rejected: reply.rejected.length };
  const message = isDone
    ? t('已导入 {accepted} 行，{unchanged} 行已存在，{rejected} 行未导入', counts)
    : t('可导入 {accepted} 行，{unchanged} 行已存在，{rejected} 行有问题', counts);
  const action = counts.rejected > 0 && (
    <Button size="small" onClick={downloadRefused}>
      {t('下载有问题的行')}
    </Button>
  );
  return (
    <Alert
      showIcon
      type={counts.rejected > 0 ? 'warning' : isDone ? 'success' : 'info'}
      message={message}
      action={action}
    />
  );
}

function Preview(state: ImportState): ReactNode {
  const { preview, settings, change } = state;
  const { layout = preview.data?.layout, sheets, code } = preview.error?.reply ?? {};
  return (
    <>
      <ErrorAlert error={preview.error} />
      {sheets && <SheetChoice names={sheets} chosen={settings.sheet} change={change} />}
      {layout && (
        <ColumnMapping layout={layout} settings={settings} change={change} showsAll={code === 'badRequest'} />
      )}
    </>
  );
}

export default function ImportDialog({
  action,
  onClose,
  onChanged,
}: { action: ImportAction } & DialogProps): ReactNode {
  const state = useImport(action, onChanged);
  const { preview, result, isCommitting, job } = state;
  const mustStay = isCommitting && !job;
  const isWorking = preview.loading || isCommitting;
  const reply = isWorking ? undefined : (result ?? preview.data);
  // A background job continues after the dialog closes, so closing needs no confirmation.
  const cancel = useConfirmedClose(state.settings.file !== undefined && !result && !job, onClose);
  const done = (
    <Button type="primary" onClick={onClose}>
      {t('完成')}
    </Button>
  );
  return (
    <Dialog
      title={action.title}
      footer={result ? done : undefined}
      okText={t('确认导入')}
      okButtonProps={{ disabled: !reply?.accepted }}
      cancelButtonProps={{ disabled: mustStay }}
      cancelText={job && t('关闭')}
      closable={!mustStay}
      keyboard={!mustStay}
      confirmLoading={isCommitting}
      onOk={state.commit}
      onCancel={cancel}
    >
      <ImportSource action={action} {...state} />
      <ErrorAlert error={state.error} />
      {!result && !isCommitting && <Preview {...state} />}
      {isWorking && <ImportProgressBar {...(job ?? state.progress)} />}
      {job && <JobNotice cancel={state.cancel} />}
      {reply && (
        <FileNotices
          reply={reply}
          isDone={reply === result}
          settings={state.settings}
          change={state.change}
        />
      )}
      {reply && (
        <ImportSummary reply={reply} isDone={reply === result} downloadRefused={state.downloadRefused} />
      )}
      {reply && <ImportRows reply={reply} />}
    </Dialog>
  );
}
