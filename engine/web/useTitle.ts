import { useEffect } from 'react';
import { useAppState } from './app-state.ts';

export function useTitle(title: string | undefined): void {
  const { site } = useAppState();
  useEffect(() => {
    document.title = title ? `${title} - ${site.title}` : site.title;
  }, [title, site.title]);
}
