import { type ReactNode, useRef } from 'react';
import { Link, type LinkProps } from 'react-router-dom';
import { pollingApi } from '../api.ts';
import { prefetchPage } from './prefetch-page.ts';

/** A pointer that only passes over a link should not start a prefetch. */
const HOVER_DELAY_MS = 50;

/** A link that prefetches its page on hover or focus. The prefetch does not keep the session alive. */
export function PageLink({ page, ...props }: { page: string } & Omit<LinkProps, 'to'>): ReactNode {
  const timer = useRef<number>();
  const cancel = (): void => clearTimeout(timer.current);
  const prefetch = (): void => {
    cancel();
    if (location.pathname !== `/${page}`) prefetchPage(pollingApi, page);
  };
  const prefetchSoon = (): void => {
    cancel();
    timer.current = window.setTimeout(prefetch, HOVER_DELAY_MS);
  };
  return (
    <Link
      {...props}
      to={`/${page}`}
      onPointerEnter={prefetchSoon}
      onPointerLeave={cancel}
      onPointerDown={prefetch}
      onFocus={prefetchSoon}
      onBlur={cancel}
    />
  );
}
