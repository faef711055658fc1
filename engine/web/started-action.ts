/** What a list passes to the dialog of an action. */
import type { Row } from '../schema/json.ts';
import type { ActionView, ColumnView } from '../schema/view/views.ts';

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
