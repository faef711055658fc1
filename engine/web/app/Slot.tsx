import type { ReactNode } from 'react';
import { Deferred } from '../Deferred.tsx';
import { useWorld } from './world.ts';

/** Renders the components that plugins have added to the slot with this name. */
export function Slot({ name }: { name: string }): ReactNode {
  return useWorld().slots?.[name]?.map((Part, index) => (
    <Deferred key={index}>
      <Part />
    </Deferred>
  ));
}
