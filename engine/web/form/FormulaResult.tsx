import type { ReactNode } from 'react';
import type { Json } from '../../schema/json.ts';
import type { ValueKind } from '../../schema/value-kind.ts';
import { Value } from '../values/Value.tsx';

interface Props {
  id: string;
  title: string;
  kind: ValueKind;
  value: Json | undefined;
  /** A rule may blame a formula, such as a total that is over a limit. */
  problem?: string;
}

export function FormulaResult({ id, title, kind, value, problem }: Props): ReactNode {
  return (
    <div className="form-result">
      <label htmlFor={id}>{title}</label>
      <output id={id}>
        <Value value={value} kind={kind} />
      </output>
      {problem && <div className="problem">{problem}</div>}
    </div>
  );
}
