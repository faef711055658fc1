import { BarcodeOutlined, LoadingOutlined, PlusOutlined, SnippetsOutlined } from '@ant-design/icons';
import { Alert, Button, Input } from 'antd';
import { find } from 'lodash-es';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import type { TableView } from '../../../schema/view/views.ts';
import { t } from '../../language.ts';
import type { LineEntry, Notice } from './useLineEntry.ts';

interface Props {
  id: string;
  view: TableView;
  entry: LineEntry;
  onAdd: () => void;
}

/** The ways to add lines: a box that takes scans and pasted rows, and a button. */
export function EntryBar({ id, view, entry, onAdd }: Props): ReactNode {
  const [text, setText] = useState('');
  const scanned = find(view.columns, { name: view.scan });
  const prompt = scanned
    ? t('扫描或输入{title}后回车，或粘贴表格', { title: scanned.title })
    : t('在这里粘贴从表格复制的行');
  const enter = (event: KeyboardEvent<HTMLInputElement>): void => {
    if (event.key !== 'Enter' || event.nativeEvent.isComposing) return;
    // A gun ends every code with Enter, which must not submit the form.
    event.preventDefault();
    const code = event.currentTarget.value.trim();
    setText('');
    if (code && scanned) entry.scan(code);
    else if (code) entry.paste(code, {});
  };
  const icon = scanned ? <BarcodeOutlined aria-hidden /> : <SnippetsOutlined aria-hidden />;
  return (
    <div className="entry-bar">
      <Input
        id={id}
        aria-label={prompt}
        placeholder={prompt}
        autoComplete="off"
        autoCapitalize="off"
        enterKeyHint="enter"
        prefix={entry.waiting > 0 ? <LoadingOutlined aria-hidden /> : icon}
        value={text}
        onChange={({ target }) => setText(target.value)}
        onKeyDown={enter}
      />
      <Button icon={<PlusOutlined aria-hidden />} onClick={onAdd}>
        {t('添加一行')}
      </Button>
    </div>
  );
}

export function EntryNotices({ entry: { notices, dismiss } }: Pick<Props, 'entry'>): ReactNode {
  const retryButton = (notice: Notice): ReactNode => (
    <Button
      size="small"
      onClick={() => {
        dismiss(notice);
        notice.retry?.();
      }}
    >
      {t('重试')}
    </Button>
  );
  return (
    <div className="entry-notices">
      {[...notices].reverse().map((notice) => (
        <Alert
          key={notice.id}
          type="warning"
          showIcon
          closable
          message={notice.text}
          action={notice.retry && retryButton(notice)}
          onClose={() => dismiss(notice)}
        />
      ))}
    </div>
  );
}
