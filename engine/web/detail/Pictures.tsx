import { Spin } from 'antd';
import { type ReactNode, useCallback } from 'react';
import type { Row } from '../../schema/json.ts';
import type { ColumnView } from '../../schema/view/views.ts';
import { withParams } from '../../schema/url.ts';
import { useApi } from '../api.ts';
import { Failure } from '../Failure.tsx';
import { useAnswer } from '../useAnswer.ts';
import { ImageViewer, type Picture } from './ImageViewer.tsx';

/** An <img> cannot send the token, so the files are fetched and shown from memory. */
export function Pictures({
  url,
  rows,
  columns,
  title,
}: {
  url: string;
  rows: Row[];
  columns: ColumnView[];
  /** Names the pictures where no column does. */
  title?: string;
}): ReactNode {
  const api = useApi();
  const file = columns.find(({ type }) => type === 'file')?.name ?? '';
  const caption = columns.find(({ type }) => type === 'text')?.name ?? 'id';
  const load = useCallback(
    (signal: AbortSignal) => {
      const pictures = rows.map(async (row): Promise<Picture> => {
        const source = URL.createObjectURL(
          await api.blob(withParams(url, { FileRow: row.id, FileColumn: file }), { signal }),
        );
        signal.addEventListener('abort', () => URL.revokeObjectURL(source));
        const name = title ?? String(row[caption]);
        return { name, source, fileName: name + String(row[file]).replace(/^[^.]*/, '') };
      });
      return Promise.all(pictures);
    },
    [api, url, rows, file, caption, title],
  );
  const { data, error, loading, reload } = useAnswer(load);
  if (loading) return <Spin className="waiting" />;
  return data ? <ImageViewer pictures={data} /> : <Failure error={error} retry={reload} />;
}
