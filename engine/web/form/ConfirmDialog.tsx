import { Alert, Modal } from 'antd';
import type { ReactNode } from 'react';
import { ErrorAlert } from '../ErrorAlert.tsx';
import { t } from '../language.ts';
import { BulkProgress } from './Bulk.tsx';
import { RowSummary } from './RowSummary.tsx';
import { useWrite, type WriteProps } from './useWrite.ts';

/** The dialog for an action that has no inputs and only needs confirming. */
export default function ConfirmDialog(props: WriteProps): ReactNode {
  const { action, onClose } = props;
  const { title, submit, isBusy, progress, error, isRowOutdated } = useWrite(props);
  return (
    <Modal
      open
      title={title}
      confirmLoading={isBusy}
      okButtonProps={{ danger: action.danger }}
      onOk={() => submit({})}
      onCancel={onClose}
    >
      <ErrorAlert error={error} />
      {progress && <BulkProgress {...progress} />}
      {action.warning && <Alert className="notice" type="warning" showIcon message={action.warning} />}
      {!isRowOutdated && <RowSummary {...props} />}
      {t('确认{action}？', { action: action.title })}
    </Modal>
  );
}
