import type { ReactNode } from 'react';
import { Deferred } from '../Deferred.tsx';
import { useWorld } from './world.ts';

/** A place on a screen where other plugins may add something. */
export function Slot({ name }: { name: string }): ReactNode {
  return useWorld().slots?.[name]?.map((Part, index) => (
    <Deferred key={index}>
      <Part />
    </Deferred>
  ));
}
