import { lazy, type ReactNode } from 'react';
import type { Row } from '../../schema/json.ts';
import type { ActionView, ColumnView } from '../../schema/view/views.ts';
import { LazyBoundary } from '../LazyBoundary.tsx';

const DetailDialog = lazy(() => import('../detail/DetailDialog.tsx'));
const FormDialog = lazy(() => import('../form/FormDialog.tsx'));
const ConfirmDialog = lazy(() => import('../form/ConfirmDialog.tsx'));
const ImportDialog = lazy(() => import('../import/ImportDialog.tsx'));

/** An action that the user has started, with the rows that it is for. */
export interface StartedAction {
  action: ActionView;
  ids: number[];
  isBulk?: boolean;
  /** The label of the row, for an action on one row. */
  label?: string;
  /** The labels of the selected rows, for a bulk action. */
  labels?: string[];
  /** The row's values that the dialog shows. */
  facts?: { row: Row; columns: ColumnView[] };
  /** The initial values of a new row, by field. */
  preset?: Record<string, string>;
}

export interface DialogProps {
  onClose: () => void;
  /** Called when rows have changed, whether by this write or by another user. */
  onChanged: () => void;
}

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
