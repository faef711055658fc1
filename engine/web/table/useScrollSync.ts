import { type RefObject, useEffect, useRef } from 'react';

/**
 * Keeps the `.scroller` elements of a table at one horizontal position, and marks the table with the sides on which
 * columns are out of view. It changes the DOM directly, so that scrolling renders nothing.
 */
export function useScrollSync(): RefObject<HTMLDivElement> {
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const table = ref.current as HTMLElement;
    const scrollers = [...table.querySelectorAll(':scope > .scroller')];
    const header = scrollers[0] as Element;
    let position = 0;
    const markOverflow = (): void => {
      const { scrollLeft, scrollWidth, clientWidth } = header;
      table.toggleAttribute('data-overflow-left', scrollLeft > 0);
      table.toggleAttribute('data-overflow-right', scrollLeft + clientWidth < scrollWidth - 1);
    };
    const onScroll = ({ target }: Event): void => {
      const source = scrollers.find((scroller) => scroller === target);
      // Moving the others makes them fire too. Following them back would interrupt a smooth scroll.
      if (!source || Math.abs(source.scrollLeft - position) < 1) return;
      position = source.scrollLeft;
      for (const scroller of scrollers) if (scroller !== source) scroller.scrollLeft = position;
      markOverflow();
    };
    const resizeObserver = new ResizeObserver(markOverflow);
    resizeObserver.observe(header);
    resizeObserver.observe(header.firstElementChild as Element);
    table.addEventListener('scroll', onScroll, true);
    return () => {
      resizeObserver.disconnect();
      table.removeEventListener('scroll', onScroll, true);
    };
  }, []);
  return ref;
}
