import type { ReactNode } from 'react';
import type { DraftProblem } from 'qiping/web';

export function faultsUnder(faults: DraftProblem[], ...pointers: string[]): DraftProblem[] {
  return faults.filter(({ pointer }) => pointers.some((each) => `${pointer}/`.startsWith(`${each}/`)));
}

export function Faults({ faults }: { faults: DraftProblem[] }): ReactNode {
  return faults.map(({ pointer, message, isWarning }) => (
    <p key={pointer + message} role="alert" className={isWarning ? 'design-fault warning' : 'design-fault'}>
      {pointer && <code>{pointer}</code>} {message}
    </p>
  ));
}
