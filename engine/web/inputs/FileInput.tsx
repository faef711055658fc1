import { UploadOutlined } from '@ant-design/icons';
import { App, Button, Tag } from 'antd';
import { type ReactNode, useRef } from 'react';
import { useApi } from '../api.ts';
import { t } from '../language.ts';
import { useOnceAtATime } from '../useOnceAtATime.ts';
import type { StructureProps } from './input.ts';

/** Sends a picture as soon as it is chosen. The form then holds its key. */
export function FileInput({ id, input, value, onChange }: StructureProps): ReactNode {
  const api = useApi();
  const { message } = App.useApp();
  const picker = useRef<HTMLInputElement>(null);
  const [upload, isBusy] = useOnceAtATime(async (file: File) => {
    const data = new FormData();
    data.set('file', file);
    try {
      onChange((await api.call<{ key: string }>(input.uploadUrl ?? '', { method: 'POST', data })).key);
    } catch (error) {
      void message.error((error as Error).message);
    }
  });
  return (
    <div className="buttons">
      <input
        ref={picker}
        id={id}
        hidden
        type="file"
        accept="image/png,image/jpeg"
        value=""
        onChange={({ target }) => target.files?.[0] && upload(target.files[0])}
      />
      <Button icon={<UploadOutlined aria-hidden />} loading={isBusy} onClick={() => picker.current?.click()}>
        {value ? t('更换图片') : t('上传图片')}
      </Button>
      {value && (
        <Tag color="green" closable onClose={() => onChange(undefined)}>
          {t('已上传')}
        </Tag>
      )}
    </div>
  );
}
