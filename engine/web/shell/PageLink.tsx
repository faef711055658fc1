import { type ReactNode, useRef } from 'react';
import { Link, type LinkProps } from 'react-router-dom';
import { pollingApi } from '../api.ts';
import { preparePage } from './prepare-page.ts';

/** A pointer that only passes over a link should not start a prefetch. */
const INTENT_MS = 50;

/** A link that prefetches its page on hover or focus. The prefetch does not keep the session alive. */
export function PageLink({ page, ...props }: { page: string } & Omit<LinkProps, 'to'>): ReactNode {
  const timer = useRef<number>();
  const cancel = (): void => clearTimeout(timer.current);
  const prepare = (): void => {
    cancel();
    if (location.pathname !== `/${page}`) preparePage(pollingApi, page);
  };
  const prepareSoon = (): void => {
    cancel();
    timer.current = window.setTimeout(prepare, INTENT_MS);
  };
  return (
    <Link
      {...props}
      to={`/${page}`}
      onPointerEnter={prepareSoon}
      onPointerLeave={cancel}
      onPointerDown={prepare}
      onFocus={prepareSoon}
      onBlur={cancel}
    />
  );
}
