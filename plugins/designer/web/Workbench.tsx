import { ArrowLeftOutlined, DownloadOutlined, HistoryOutlined } from '@ant-design/icons';
import { Alert, App, Button, Tag } from 'antd';
import { pick, reject } from 'lodash-es';
import { type ReactNode, useState } from 'react';
import {
  type Design,
  DESIGNER,
  ErrorAlert,
  jsonText,
  type PatchFile,
  type PublishReply,
  saveFile,
  t,
  useApi,
  useRootClass,
} from 'qiping/web';
import { Editor } from './Editor.tsx';
import { HistoryDialog } from './HistoryDialog.tsx';
import { Preview } from './Preview.tsx';
import { PublishDialog } from './PublishDialog.tsx';
import { type Draft, useDraft } from './useDraft.ts';
import type { Work } from './work.ts';

interface Props {
  design: Design;
  reload: () => void;
  work: Work;
  setWork: (work?: Work) => void;
}

function Standing({ draft, isChanged }: { draft: Draft; isChanged: boolean }): ReactNode {
  const count = reject(draft.faults, 'isWarning').length;
  if (count > 0) return <Tag color="error">{t('{count} 处错误', { count })}</Tag>;
  return isChanged ? <Tag color="processing">{t('有未发布的修改')}</Tag> : <Tag>{t('与线上一致')}</Tag>;
}

export default function Workbench({ design, reload, work, setWork }: Props): ReactNode {
  useRootClass('shows-designer');
  const api = useApi();
  const { message, modal } = App.useApp();
  const draft = useDraft(design, work, setWork);
  const [dialog, show] = useState<'publish' | 'history'>();
  const place = pick(design, 'divisionCode', 'page');
  const isChanged = jsonText(draft.page) !== jsonText(design.current);
  const isBehind = draft.basis !== design.basis;

  const leave = (): void => {
    if (!isChanged || !work.unsaved) return setWork(undefined);
    modal.confirm({ title: t('放弃未发布的修改？'), onOk: () => setWork(undefined) });
  };
  const download = async (): Promise<void> => {
    const data = { ...place, text: draft.text };
    const file = await api.call<PatchFile>(`${DESIGNER}/file`, { method: 'POST', data });
    saveFile(new Blob([file.text], { type: 'application/json' }), file.place.replace(/.*\//, ''));
    void message.success(t('请把文件放在 {place}', { place: file.place }), 10);
  };
  const settle = ({ number, warnings }: PublishReply): void => {
    void message.success(t('第 {number} 版已在{region}生效', { number, region: design.divisionName }));
    for (const warning of warnings) void message.warning(warning, 10);
    show(undefined);
    setWork(place);
    reload();
  };
  const dialogProps = { design, onDone: settle, onClose: () => show(undefined) };
  // Somebody else was first. The page is loaded again, without the entity that a new one started from.
  const onConflict = (): void => {
    show(undefined);
    setWork({
      ...place,
      unsaved: { ...pick(design, 'basis', 'current'), text: draft.text, ...work.unsaved },
    });
    reload();
  };

  return (
    <div className="designer">
      <header className="panel">
        <Button type="text" aria-label={t('返回')} icon={<ArrowLeftOutlined />} onClick={leave} />
        <h1>{draft.shown?.view.title ?? design.page}</h1>
        <code>{design.page}</code>
        <span className="muted">{design.divisionName}</span>
        <Standing draft={draft} isChanged={isChanged} />
        <div className="buttons">
          <Button icon={<HistoryOutlined aria-hidden />} onClick={() => show('history')}>
            {t('历史版本')}
          </Button>
          <Button
            icon={<DownloadOutlined aria-hidden />}
            disabled={!draft.isSound}
            onClick={() => void download().catch((error: Error) => message.error(error.message))}
          >
            {t('下载文件')}
          </Button>
          <Button
            type="primary"
            disabled={!draft.isSound || isBehind || !(isChanged || design.passedBy)}
            onClick={() => show('publish')}
          >
            {t('发布')}
          </Button>
        </div>
      </header>
      <Editor design={design} draft={draft} />
      <section className="design-preview" aria-label={t('预览')}>
        <ErrorAlert error={draft.error} />
        {isBehind && (
          <Alert
            className="notice"
            type="warning"
            showIcon
            message={t('您打开之后，这个页面已被他人修改。请先合并最新的版本，再发布')}
            action={<Button onClick={draft.catchUp}>{t('合并')}</Button>}
          />
        )}
        {design.passedBy && (
          <Alert
            className="notice"
            type="warning"
            showIcon
            message={t('已发布的修改不再能通过检查，没有生效。请改正后重新发布，或在历史版本中回滚')}
            description={design.passedBy}
          />
        )}
        <div className={draft.isTrying || draft.isSound ? undefined : 'stale'}>
          <Preview {...place} shown={draft.shown} isTrying={!draft.shown && draft.isTrying} />
        </div>
      </section>
      {dialog === 'publish' && <PublishDialog {...dialogProps} draft={draft} onConflict={onConflict} />}
      {dialog === 'history' && <HistoryDialog {...dialogProps} isChanged={isChanged} onConflict={reload} />}
    </div>
  );
}
