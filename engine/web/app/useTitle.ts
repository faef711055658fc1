import { useEffect } from 'react';
import { useWorld } from './world.ts';

export function useTitle(title: string | undefined): void {
  const { site } = useWorld();
  useEffect(() => {
    document.title = title ? `${title} - ${site.title}` : site.title;
  }, [title, site.title]);
}
