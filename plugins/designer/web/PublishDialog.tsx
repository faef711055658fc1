import { Input } from 'antd';
import { type ReactNode, useState } from 'react';
import { Dialog, DRAFT_LIMITS, ErrorAlert, t, useConfirmedClose } from 'qiping/web';
import { Diff } from './Diff.tsx';
import { type CommitProps, useCommit } from './useCommit.ts';
import type { Draft } from './useDraft.ts';

export function PublishDialog({ draft, ...props }: CommitProps & { draft: Draft }): ReactNode {
  const { design, onClose } = props;
  const { commit, isBusy, error } = useCommit('publish', props);
  const [note, setNote] = useState('');
  const cancel = useConfirmedClose(note !== '', onClose);
  const publish = (): void => commit({ text: draft.text, note });
  return (
    <Dialog
      title={t('发布到{region}', { region: design.divisionName })}
      width={860}
      okText={t('发布')}
      confirmLoading={isBusy}
      onOk={publish}
      onCancel={cancel}
    >
      <ErrorAlert error={error} />
      <Diff before={design.current} after={draft.page} />
      <Input
        aria-label={t('说明')}
        placeholder={t('说明这次改了什么，会记入历史版本')}
        maxLength={DRAFT_LIMITS.note}
        value={note}
        onChange={(event) => setNote(event.target.value)}
      />
    </Dialog>
  );
}
