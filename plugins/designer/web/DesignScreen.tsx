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
import type { EditorState } from './editor-state.ts';

interface Props {
  design: Design;
  reload: () => void;
  editorState: EditorState;
  setEditorState: (editorState?: EditorState) => void;
}

function DraftStatus({ draft, isChanged }: { draft: Draft; isChanged: boolean }): ReactNode {
  const count = reject(draft.problems, 'isWarning').length;
  if (count > 0) return <Tag color="error">{t('{count} 处错误', { count })}</Tag>;
  return isChanged ? <Tag color="processing">{t('有未发布的修改')}</Tag> : <Tag>{t('与线上一致')}</Tag>;
}

export default function DesignScreen({ design, reload, editorState, setEditorState }: Props): ReactNode {
  useRootClass('designer-open');
  const api = useApi();
  const { message, modal } = App.useApp();
  const draft = useDraft(design, editorState, setEditorState);
  const [dialog, setDialog] = useState<'publish' | 'history'>();
  const pageLocation = pick(design, 'divisionCode', 'page');
  const isChanged = jsonText(draft.page) !== jsonText(design.current);
  const isOutdated = draft.basis !== design.basis;

  const leave = (): void => {
    if (!isChanged || !editorState.unsaved) return setEditorState(undefined);
    modal.confirm({ title: t('放弃未发布的修改？'), onOk: () => setEditorState(undefined) });
  };
  const download = async (): Promise<void> => {
    const data = { ...pageLocation, text: draft.text };
    const file = await api.call<PatchFile>(`${DESIGNER}/file`, { method: 'POST', data });
    saveFile(new Blob([file.text], { type: 'application/json' }), file.place.replace(/.*\//, ''));
    void message.success(t('请把文件放在 {place}', { place: file.place }), 10);
  };
  const onPublished = ({ number, warnings }: PublishReply): void => {
    void message.success(t('第 {number} 版已在{region}生效', { number, region: design.divisionName }));
    for (const warning of warnings) void message.warning(warning, 10);
    setDialog(undefined);
    setEditorState(pageLocation);
    reload();
  };
  const dialogProps = { design, onDone: onPublished, onClose: () => setDialog(undefined) };
  // Someone else published first. Reload the page's design, without the entity that a new page started from.
  const onConflict = (): void => {
    setDialog(undefined);
    setEditorState({
      ...pageLocation,
      unsaved: { ...pick(design, 'basis', 'current'), text: draft.text, ...editorState.unsaved },
    });
    reload();
  };

  return (
    <div className="designer">
      <header className="panel">
        <Button type="text" aria-label={t('返回')} icon={<ArrowLeftOutlined />} onClick={leave} />
        <h1>{draft.lastValid?.view.title ?? design.page}</h1>
        <code>{design.page}</code>
        <span className="muted">{design.divisionName}</span>
        <DraftStatus draft={draft} isChanged={isChanged} />
        <div className="buttons">
          <Button icon={<HistoryOutlined aria-hidden />} onClick={() => setDialog('history')}>
            {t('历史版本')}
          </Button>
          <Button
            icon={<DownloadOutlined aria-hidden />}
            disabled={!draft.isValid}
            onClick={() => void download().catch((error: Error) => message.error(error.message))}
          >
            {t('下载文件')}
          </Button>
          <Button
            type="primary"
            disabled={!draft.isValid || isOutdated || !(isChanged || design.passedBy)}
            onClick={() => setDialog('publish')}
          >
            {t('发布')}
          </Button>
        </div>
      </header>
      <Editor design={design} draft={draft} />
      <section className="design-preview" aria-label={t('预览')}>
        <ErrorAlert error={draft.error} />
        {isOutdated && (
          <Alert
            className="notice"
            type="warning"
            showIcon
            message={t('您打开之后，这个页面已被他人修改。请先合并最新的版本，再发布')}
            action={<Button onClick={draft.mergeLatest}>{t('合并')}</Button>}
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
        <div className={draft.isChecking || draft.isValid ? undefined : 'stale'}>
          <Preview
            {...pageLocation}
            lastValid={draft.lastValid}
            isChecking={!draft.lastValid && draft.isChecking}
          />
        </div>
      </section>
      {dialog === 'publish' && <PublishDialog {...dialogProps} draft={draft} onConflict={onConflict} />}
      {dialog === 'history' && <HistoryDialog {...dialogProps} isChanged={isChanged} onConflict={reload} />}
    </div>
  );
}
