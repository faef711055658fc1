import { FileOutlined, PictureOutlined } from '@ant-design/icons';
import { Button } from 'antd';
import { lazy, type ReactNode, useContext, useState } from 'react';
import { showValue } from '../../schema/field-types/index.ts';
import type { Row } from '../../schema/json.ts';
import { isPicture } from '../../schema/protocol.ts';
import type { ColumnView } from '../../schema/view/views.ts';
import { Deferred } from '../Deferred.tsx';
import { Dialog } from '../Dialog.tsx';
import { t } from '../language.ts';
import { RowsUrl } from './Revealable.tsx';

const Pictures = lazy(() =>
  import('../detail/Pictures.tsx').then((module) => ({ default: module.Pictures })),
);

/** A button that opens a cell's files in a dialog. */
export function FileButton({ row, column }: { row: Row; column: ColumnView }): ReactNode {
  const url = useContext(RowsUrl);
  const [shown, show] = useState<Row[]>();
  return (
    <>
      <Button
        className="row-action"
        type="link"
        size="small"
        icon={
          [row[column.name]].flat().map(String).some(isPicture) ? (
            <PictureOutlined aria-hidden />
          ) : (
            <FileOutlined aria-hidden />
          )
        }
        aria-label={t('查看{title}', { title: column.title })}
        onClick={() => show([row])}
      >
        {showValue(row[column.name], column)}
      </Button>
      {shown && (
        <Dialog title={column.title} footer={null} maskClosable onCancel={() => show(undefined)}>
          <Deferred>
            <Pictures url={url} rows={shown} columns={[column]} title={column.title} />
          </Deferred>
        </Dialog>
      )}
    </>
  );
}
