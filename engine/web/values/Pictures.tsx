import { DownloadOutlined } from '@ant-design/icons';
import { Button, Spin } from 'antd';
import { partition } from 'lodash-es';
import { type ReactNode, useCallback, useEffect } from 'react';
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
    async (signal: AbortSignal): Promise<Picture[]> => {
      const downloads = rows.flatMap((row) =>
        [row[file] ?? []].flat().map(async (key, index, keys) => {
          const fileUrl = withParams(url, { FileRow: row.id, FileColumn: file, FileIndex: index + 1 });
          const name = `${title ?? String(row[caption])}${keys.length > 1 ? ` ${index + 1}` : ''}`;
          return {
            name,
            fileName: name + String(key).replace(/^[^.]*/, ''),
            blob: await api.blob(fileUrl, { signal }),
          };
        }),
      );
      return (await Promise.all(downloads)).map(({ blob, ...names }) => ({
        ...names,
        source: URL.createObjectURL(blob),
      }));
    },
    [api, url, rows, file, caption, title],
  );
  const { data, error, loading, reload } = useRequest(load);
  useEffect(() => () => data?.forEach(({ source }) => URL.revokeObjectURL(source)), [data]);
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
