import type { ReactNode } from 'react';
import type { DraftProblem } from 'qiping/web';

export function problemsUnder(problems: DraftProblem[], ...pointers: string[]): DraftProblem[] {
  return problems.filter(({ pointer }) => pointers.some((each) => `${pointer}/`.startsWith(`${each}/`)));
}

export function Problems({ problems }: { problems: DraftProblem[] }): ReactNode {
  return problems.map(({ pointer, message, isWarning }) => (
    <p
      key={pointer + message}
      role="alert"
      className={isWarning ? 'design-problem warning' : 'design-problem'}
    >
      {pointer && <code>{pointer}</code>} {message}
    </p>
  ));
}
