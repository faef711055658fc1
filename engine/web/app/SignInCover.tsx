import { ConfigProvider } from 'antd';
import { type ReactNode, useCallback, useLayoutEffect, useState } from 'react';
import { createPortal } from 'react-dom';
import { Deferred } from '../Deferred.tsx';
import { type SignInAgainProps, useWorld } from './world.ts';

const COVERED = 'signed-out';

/** Hides the page without unmounting it, and asks the same user to sign in again. */
export function SignInCover(props: SignInAgainProps): ReactNode {
  const { SignInAgain } = useWorld().identity;
  const [cover, setCover] = useState<HTMLElement | null>(null);
  // The sign-in form's dialogs must open inside the overlay, because everything outside it is hidden.
  const container = useCallback(() => cover ?? document.body, [cover]);
  useLayoutEffect(() => {
    const focused = document.activeElement;
    document.body.classList.add(COVERED);
    return () => {
      document.body.classList.remove(COVERED);
      if (focused instanceof HTMLElement) focused.focus();
    };
  }, []);
  return createPortal(
    <div className="sign-in-cover ant-app" ref={setCover}>
      <ConfigProvider getPopupContainer={container}>
        <Deferred>{cover && <SignInAgain {...props} />}</Deferred>
      </ConfigProvider>
    </div>,
    document.body,
  );
}
