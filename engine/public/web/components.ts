/** The app's own components, so that a plugin's screen looks and behaves like a page. */
import { lazy } from 'react';

// The frame of a screen.
export { default as Shell } from '../../web/shell/Shell.tsx';
export { TopBar } from '../../web/shell/TopBar.tsx';
export { UserMenu } from '../../web/shell/UserMenu.tsx';
export { WaitingMenu, useWaitingCounts } from '../../web/shell/Waiting.tsx';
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
export { Dialog } from '../../web/Dialog.tsx';
export { ErrorAlert } from '../../web/ErrorAlert.tsx';
export { LazyBoundary } from '../../web/LazyBoundary.tsx';
export { SortableList } from '../../web/SortableList.tsx';
export { ParsedTextInput } from '../../web/inputs/ParsedTextInput.tsx';
export type { InputValue } from '../../web/inputs/input.ts';

// Printing.
export { PrintLayout, RuledTable, ShrinkToFit, UrlQrCode } from '../../web/print/PrintLayout.tsx';
