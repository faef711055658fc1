import { lazy, type ReactNode } from 'react';
import { LazyBoundary } from '../LazyBoundary.tsx';
import type { DialogProps, StartedAction } from '../started-action.ts';

const DetailDialog = lazy(() => import('../detail/DetailDialog.tsx'));
const FormDialog = lazy(() => import('../form/FormDialog.tsx'));
const ConfirmDialog = lazy(() => import('../form/ConfirmDialog.tsx'));
const ImportDialog = lazy(() => import('../import/ImportDialog.tsx'));

function renderDialog(
  { action, ids, isBulk = false, ...details }: StartedAction,
  props: DialogProps,
): ReactNode {
  switch (action.kind) {
    case 'detail':
      return <DetailDialog detail={action.detail} id={ids[0] ?? 0} onClose={props.onClose} />;
    case 'import':
      return <ImportDialog action={action} {...props} />;
    case 'link':
      return null;
    default: {
      const Write = action.formUrl ? FormDialog : ConfirmDialog;
      return <Write action={action} ids={ids} isBulk={isBulk} {...details} {...props} />;
    }
  }
}

export function ActionDialog({ started, ...props }: { started: StartedAction } & DialogProps): ReactNode {
  return <LazyBoundary>{renderDialog(started, props)}</LazyBoundary>;
}
