import { UploadOutlined } from '@ant-design/icons';
import { App, Button, Tag } from 'antd';
import { noop, truncate, uniq, without } from 'lodash-es';
import { createContext, type ReactNode, useContext, useEffect, useRef, useState } from 'react';
import { useApi } from '../api.ts';
import { t } from '../language.ts';
import { useAsyncAction } from '../useAsyncAction.ts';
import type { StructuredInputProps } from './input.ts';

/** Counts the uploads in progress, so that a form is not submitted without their files. */
export const UploadsContext = createContext<(change: (count: number) => number) => void>(noop);

/** Uploads each file as soon as it is chosen. The form's value is the uploaded file's key. */
export function FileInput({ id, input, value, onChange }: StructuredInputProps): ReactNode {
  const api = useApi();
  const { message } = App.useApp();
  const picker = useRef<HTMLInputElement>(null);
  const [names, setNames] = useState<Record<string, string>>({});
  const isMultiple = input.type === 'files';
  const keys = [value ?? []].flat().map(String);
  const setKeys = (nextKeys: string[]): void =>
    onChange(isMultiple && nextKeys.length > 0 ? uniq(nextKeys) : nextKeys.at(-1));
  const [upload, isBusy] = useAsyncAction(async (files: File[]) => {
    const added: Record<string, string> = {};
    for (const file of files) {
      const data = new FormData();
      data.set('file', file);
      try {
        added[(await api.call<{ key: string }>(input.uploadUrl ?? '', { method: 'POST', data })).key] =
          file.name;
      } catch (error) {
        void message.error(t('{title}：{message}', { title: file.name, message: (error as Error).message }));
      }
    }
    setNames({ ...names, ...added });
    setKeys([...keys, ...Object.keys(added)]);
  });
  const countUploads = useContext(UploadsContext);
  useEffect(() => {
    if (!isBusy) return undefined;
    countUploads((count) => count + 1);
    return () => countUploads((count) => count - 1);
  }, [isBusy, countUploads]);
  const [first, again] = input.documents ? [t('上传文件'), t('更换文件')] : [t('上传图片'), t('更换图片')];
  return (
    <div className="buttons">
      <input
        ref={picker}
        id={id}
        hidden
        type="file"
        multiple={isMultiple}
        accept={`image/png,image/jpeg${input.documents ? ',application/pdf' : ''}`}
        value=""
        onChange={({ target }) => upload([...(target.files ?? [])])}
      />
      <Button icon={<UploadOutlined aria-hidden />} loading={isBusy} onClick={() => picker.current?.click()}>
        {value && !isMultiple ? again : first}
      </Button>
      {keys.map((key, index) => (
        <Tag key={key} color="green" closable onClose={() => setKeys(without(keys, key))}>
          {isMultiple ? truncate(names[key] ?? `${t('已上传')} ${index + 1}`) : t('已上传')}
        </Tag>
      ))}
    </div>
  );
}
