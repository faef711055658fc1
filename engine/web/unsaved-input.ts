/** Asks before input that has not been saved is thrown away, by closing its dialog or by leaving the page. */
import { App } from 'antd';
import { useEffect } from 'react';
import { useLocation } from 'react-router-dom';
import { t } from './language.ts';

interface HistoryEntry {
  url: URL;
  state: unknown;
}

/** For each form with unsaved input, the entry of the browser's history that shows it. */
const unsaved = new Set<HistoryEntry>();

const confirmLeave = (): boolean => confirm(t('填写的内容还没有保存，确定离开？'));

/** The router follows no link whose click has been prevented. */
function askBeforeFollowingLink(event: MouseEvent): void {
  const link = (event.target as Element).closest('a[href]:not([target]):not([download])');
  if (link && unsaved.size > 0 && !event.ctrlKey && !event.metaKey && !confirmLeave()) event.preventDefault();
}

function askBeforeGoingBack(event: PopStateEvent): void {
  const [entry] = unsaved;
  if (!entry || confirmLeave()) return;
  // The browser has moved already, and the router must not follow it.
  event.stopImmediatePropagation();
  history.pushState(entry.state, '', entry.url);
}

/** Call this before the router starts, so that its `popstate` listener runs before the router's. */
export function guardUnsavedInput(): void {
  window.addEventListener('click', askBeforeFollowingLink, { capture: true });
  window.addEventListener('popstate', askBeforeGoingBack);
  window.addEventListener('beforeunload', (event) => {
    if (unsaved.size === 0) return;
    event.preventDefault();
    // Chromium before 119 prompts only when `returnValue` is set.
    event.returnValue = true;
  });
}

/** While `hasInput` is true, following a link, going back, reloading and closing the tab ask for confirmation. */
export function useUnsavedInput(hasInput: boolean): void {
  const { key } = useLocation();
  useEffect(() => {
    if (!hasInput) return undefined;
    const entry = { url: new URL(location.href), state: history.state as unknown };
    unsaved.add(entry);
    return () => void unsaved.delete(entry);
  }, [hasInput, key]);
}

/** A dialog's `onCancel`: it closes at once, unless the dialog `hasInput`. Leaving the page asks too. */
export function useConfirmedClose(hasInput: boolean, close: () => void): () => void {
  const { modal } = App.useApp();
  useUnsavedInput(hasInput);
  if (!hasInput) return close;
  return () =>
    void modal.confirm({
      title: t('放弃已填写的内容？'),
      okText: t('放弃'),
      okButtonProps: { danger: true },
      cancelText: t('继续填写'),
      // A barcode scanner ends with Enter, which must not discard the form.
      autoFocusButton: 'cancel',
      onOk: () => close(),
    });
}
