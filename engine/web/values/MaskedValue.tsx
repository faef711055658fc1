import { EyeOutlined } from '@ant-design/icons';
import { App, Button } from 'antd';
import { createContext, type ReactNode, useContext, useState } from 'react';
import type { Json, Row } from '../../schema/json.ts';
import { withParams } from '../../schema/url.ts';
import type { ColumnView } from '../../schema/view/views.ts';
import { useApi } from '../api.ts';
import { t } from '../language.ts';
import { useAsyncAction } from '../useAsyncAction.ts';

/** The URL of the rows on screen. Cells use it to request an unmasked value or a file. */
export const RowsUrlContext = createContext('');

/** A masked value with a button that reveals it. The server logs every reveal. */
export function MaskedValue({ row, column }: { row: Row; column: ColumnView }): ReactNode {
  const [api, url] = [useApi(), useContext(RowsUrlContext)];
  const { message } = App.useApp();
  const [shown, setShown] = useState<{ of: Row; value: Json | undefined }>();
  const [reveal, isBusy] = useAsyncAction(() =>
    api.call<Row>(withParams(url, { RevealRow: row.id })).then(
      (clear) => setShown({ of: row, value: clear[column.name] }),
      (error: Error) => void message.error(error.message),
    ),
  );
  if (shown?.of === row) return <span title={String(shown.value)}>{String(shown.value)}</span>;
  return (
    <span className="revealable">
      <span>{String(row[column.name])}</span>
      <Button
        type="link"
        size="small"
        icon={<EyeOutlined aria-hidden />}
        loading={isBusy}
        aria-label={t('查看{title}', { title: column.title })}
        title={t('查看会记入日志')}
        onClick={() => reveal()}
      />
    </span>
  );
}
