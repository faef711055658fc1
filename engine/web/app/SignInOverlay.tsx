import { ConfigProvider } from 'antd';
import { type ReactNode, useCallback, useLayoutEffect, useState } from 'react';
import { createPortal } from 'react-dom';
import { LazyBoundary } from '../LazyBoundary.tsx';
import { useAppState } from '../app-state.ts';
import type { SignInAgainProps } from '../web-plugin.ts';

const SIGNED_OUT_CLASS = 'signed-out';

/** Hides the page without unmounting it, and asks the same user to sign in again. */
export function SignInOverlay(props: SignInAgainProps): ReactNode {
  const { SignInAgain } = useAppState().auth;
  const [overlay, setOverlay] = useState<HTMLElement | null>(null);
  // The sign-in form's dialogs must open inside the overlay, because everything outside it is hidden.
  const container = useCallback(() => overlay ?? document.body, [overlay]);
  useLayoutEffect(() => {
    const focused = document.activeElement;
    document.body.classList.add(SIGNED_OUT_CLASS);
    return () => {
      document.body.classList.remove(SIGNED_OUT_CLASS);
      if (focused instanceof HTMLElement) focused.focus();
    };
  }, []);
  return createPortal(
    <div className="sign-in-overlay ant-app" ref={setOverlay}>
      <ConfigProvider getPopupContainer={container}>
        <LazyBoundary>{overlay && <SignInAgain {...props} />}</LazyBoundary>
      </ConfigProvider>
    </div>,
    document.body,
  );
}
