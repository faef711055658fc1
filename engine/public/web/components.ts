/** The app's own components, so that a plugin's screen looks and behaves like a page. */
import { type ComponentType, lazy, type ReactNode } from 'react';
import { Dialog as AppDialog } from '../../web/Dialog.tsx';

// The frame of a screen.
export { default as Shell } from '../../web/shell/Shell.tsx';
export { TopBar } from '../../web/shell/TopBar.tsx';
export { UserMenu } from '../../web/shell/UserMenu.tsx';
export { WaitingMenu, useWaitingCounts } from '../../web/shell/WaitingMenu.tsx';
export { Slot } from '../../web/app/Slot.tsx';

// Pages and their parts.
export type { InputView, PageView } from '../../schema/view/views.ts';
export { ListPage } from '../../web/list/ListPage.tsx';
export type { CellRenderer } from '../../web/list/list-columns.tsx';
export type { ListState } from '../../web/list/useList.ts';
export { SearchForm } from '../../web/list/SearchForm.tsx';
export { CellValue, Value } from '../../web/values/Value.tsx';
/** It is loaded on demand, so draw it inside a `LazyBoundary`. */
export const ReportPage = /* @__PURE__ */ lazy(() => import('../../web/report/ReportPage.tsx'));

// Dialogs, errors and inputs.
export interface DialogProps {
  title: ReactNode;
  /** In pixels. */
  width?: number;
  /** Replaces the OK and Cancel buttons. `null` leaves them out. */
  footer?: ReactNode;
  okText?: string;
  /** Shows that the OK button's work is under way. */
  confirmLoading?: boolean;
  onOk?: () => void;
  onCancel: () => void;
  children: ReactNode;
}

/** It is open for as long as it is rendered. Its props are a subset of antd's, whose types a plugin does not have. */
export const Dialog: ComponentType<DialogProps> = AppDialog;
export { ErrorAlert } from '../../web/ErrorAlert.tsx';
export { LazyBoundary } from '../../web/LazyBoundary.tsx';
export { SortableList } from '../../web/SortableList.tsx';
export { ParsedTextInput } from '../../web/inputs/ParsedTextInput.tsx';
export type { InputValue } from '../../web/inputs/input.ts';

// Printing.
export { PrintLayout, RuledTable, ShrinkToFit, UrlQrCode } from '../../web/print/PrintLayout.tsx';
