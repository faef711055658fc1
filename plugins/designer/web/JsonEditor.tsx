import { findNodeAtLocation, type Node, type ParseError, parseTree } from 'jsonc-parser';
import { attempt, groupBy, isError } from 'lodash-es';
import { type ReactNode, useMemo } from 'react';
import { DRAFT_LIMITS, type DraftProblem } from 'qiping/web';
import type { Draft } from './useDraft.ts';

/** The offset of the deepest part of the pointer that the text has. */
function offsetOf(tree: Node | undefined, pointer: string): number {
  let node = tree;
  for (const key of pointer.split('/').slice(1))
    node = node && (findNodeAtLocation(node, [node.type === 'array' ? Number(key) : key]) ?? node);
  return node?.offset ?? 0;
}

function faultsByLine(text: string, faults: DraftProblem[]): Partial<Record<number, DraftProblem[]>> {
  const errors: ParseError[] = [];
  // The parser recurses, and a text may nest without end.
  const tree = attempt(() => parseTree(text, errors, { disallowComments: true }));
  const offset = ({ pointer }: DraftProblem): number =>
    errors[0]?.offset ?? offsetOf(isError(tree) ? undefined : tree, pointer);
  return groupBy(faults, (fault) => text.slice(0, offset(fault)).split('\n').length - 1);
}

/** A plain text area. Behind it the same lines are drawn unseen, to carry their numbers and their faults. */
export function JsonEditor({ text, setText, faults }: Draft): ReactNode {
  const byLine = useMemo(() => faultsByLine(text, faults), [text, faults]);
  return (
    <div className="design-json">
      <ol aria-hidden>
        {text
          .slice(0, DRAFT_LIMITS.characters)
          .split('\n')
          .map((line, index) => (
            <li key={index} className={byLine[index] && 'faulty'}>
              {line || ' '}
            </li>
          ))}
      </ol>
      <textarea
        aria-label="JSON"
        aria-invalid={faults.length > 0}
        spellCheck={false}
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
    </div>
  );
}
