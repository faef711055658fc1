import type { ReactNode } from 'react';
import { LazyBoundary } from '../LazyBoundary.tsx';
import { useAppState } from '../app-state.ts';

/** Renders the components that plugins have added to the slot with this name. */
export function Slot({ name }: { name: string }): ReactNode {
  return useAppState().plugins.slots[name]?.map((Part, index) => (
    <LazyBoundary key={index}>
      <Part />
    </LazyBoundary>
  ));
}
