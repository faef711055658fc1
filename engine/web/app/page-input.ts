/**
 * Detects whether leaving the page could lose the user's input. It listens on the document, so that screens need not
 * report their input.
 */
import { some } from 'lodash-es';

/** A list's filters are saved in the URL, and input in a dialog counts only while the dialog is open. */
const IGNORED_INPUTS = '.filter-bar, .ant-pagination, [role=dialog]';

let lastInputPath: string | undefined;

window.addEventListener('input', ({ target }) => {
  if (target instanceof Element && !target.closest(IGNORED_INPUTS)) lastInputPath = location.pathname;
});

export function pageHasInput(): boolean {
  const dialogs = document.querySelectorAll('[role=dialog]');
  return lastInputPath === location.pathname || some(dialogs, (dialog) => dialog.getClientRects().length > 0);
}
