import { DownloadOutlined } from '@ant-design/icons';
import { Button, Spin } from 'antd';
import { partition } from 'lodash-es';
import { type ReactNode, useCallback } from 'react';
import { isFile } from '../../schema/field-types/index.ts';
import type { Row } from '../../schema/json.ts';
import { isImage } from '../../schema/protocol.ts';
import { withParams } from '../../schema/url.ts';
import type { ColumnView } from '../../schema/view/views.ts';
import { useApi } from '../api.ts';
import { ErrorAlert } from '../ErrorAlert.tsx';
import { useRequest } from '../useRequest.ts';
import { ImageViewer, type Picture } from './ImageViewer.tsx';
import './pictures.css';

/** An <img> cannot send the token, so the files are fetched and shown from memory. Documents are offered for download. */
export function Pictures({
  url,
  rows,
  columns,
  title,
}: {
  url: string;
  rows: Row[];
  columns: ColumnView[];
  /** The name for the pictures when no column has one. */
  title?: string;
}): ReactNode {
  const api = useApi();
  const file = columns.find(isFile)?.name ?? '';
  const caption = columns.find(({ type }) => type === 'text')?.name ?? 'id';
  const load = useCallback(
    (signal: AbortSignal) => {
      const pictures = rows.flatMap((row) =>
        [row[file] ?? []].flat().map(async (key, index, keys): Promise<Picture> => {
          const source = URL.createObjectURL(
            await api.blob(withParams(url, { FileRow: row.id, FileColumn: file, FileIndex: index + 1 }), {
              signal,
            }),
          );
          signal.addEventListener('abort', () => URL.revokeObjectURL(source));
          const name = `${title ?? String(row[caption])}${keys.length > 1 ? ` ${index + 1}` : ''}`;
          return { name, source, fileName: name + String(key).replace(/^[^.]*/, '') };
        }),
      );
      return Promise.all(pictures);
    },
    [api, url, rows, file, caption, title],
  );
  const { data, error, loading, reload } = useRequest(load);
  if (loading) return <Spin className="waiting" />;
  if (!data) return <ErrorAlert error={error} retry={reload} />;
  const [pictures, documents] = partition(data, ({ fileName }) => isImage(fileName));
  return (
    <>
      <div className="buttons documents">
        {documents.map(({ source, fileName }) => (
          <Button key={source} icon={<DownloadOutlined aria-hidden />} href={source} download={fileName}>
            {fileName}
          </Button>
        ))}
      </div>
      {pictures.length > 0 && <ImageViewer pictures={pictures} />}
    </>
  );
}
