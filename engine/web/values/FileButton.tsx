import { FileOutlined, PictureOutlined } from '@ant-design/icons';
import { Button } from 'antd';
import { lazy, type ReactNode, useContext, useState } from 'react';
import { displayValue } from '../../schema/field-types/index.ts';
import type { Row } from '../../schema/json.ts';
import { isImage } from '../../schema/protocol.ts';
import type { ColumnView } from '../../schema/view/views.ts';
import { LazyBoundary } from '../LazyBoundary.tsx';
import { Dialog } from '../Dialog.tsx';
import { t } from '../language.ts';
import { RowsUrlContext } from './MaskedValue.tsx';

const Pictures = lazy(() => import('./Pictures.tsx').then((module) => ({ default: module.Pictures })));

/** A button that opens a cell's files in a dialog. */
export function FileButton({ row, column }: { row: Row; column: ColumnView }): ReactNode {
  const url = useContext(RowsUrlContext);
  const [shown, show] = useState<Row[]>();
  return (
    <>
      <Button
        className="row-action"
        type="link"
        size="small"
        icon={
          [row[column.name]].flat().map(String).some(isImage) ? (
            <PictureOutlined aria-hidden />
          ) : (
            <FileOutlined aria-hidden />
          )
        }
        aria-label={t('查看{title}', { title: column.title })}
        onClick={() => show([row])}
      >
        {displayValue(row[column.name], column)}
      </Button>
      {shown && (
        <Dialog title={column.title} footer={null} maskClosable onCancel={() => show(undefined)}>
          <LazyBoundary>
            <Pictures url={url} rows={shown} columns={[column]} title={column.title} />
          </LazyBoundary>
        </Dialog>
      )}
    </>
  );
}
