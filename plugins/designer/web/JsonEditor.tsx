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

function problemsByLine(text: string, problems: DraftProblem[]): Partial<Record<number, DraftProblem[]>> {
  const errors: ParseError[] = [];
  // The parser is recursive, so very deep nesting can overflow the stack.
  const tree = attempt(() => parseTree(text, errors, { disallowComments: true }));
  const offset = ({ pointer }: DraftProblem): number =>
    errors[0]?.offset ?? offsetOf(isError(tree) ? undefined : tree, pointer);
  return groupBy(problems, (problem) => text.slice(0, offset(problem)).split('\n').length - 1);
}

/**
 * A plain text area. An invisible copy of its lines is drawn behind it, to show line numbers and highlight problems.
 */
export function JsonEditor({ text, setText, problems }: Draft): ReactNode {
  const byLine = useMemo(() => problemsByLine(text, problems), [text, problems]);
  return (
    <div className="design-json">
      <ol aria-hidden>
        {text
          .slice(0, DRAFT_LIMITS.characters)
          .split('\n')
          .map((line, index) => (
            <li key={index} className={byLine[index] && 'has-problem'}>
              {line || ' '}
            </li>
          ))}
      </ol>
      <textarea
        aria-label="JSON"
        aria-invalid={problems.length > 0}
        spellCheck={false}
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
    </div>
  );
}
