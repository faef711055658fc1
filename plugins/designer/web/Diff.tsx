import { structuredPatch } from 'diff';
import type { ReactNode } from 'react';
import { jsonText, t, type VersionChange } from 'qiping/web';

const LINE_TAGS: Partial<Record<string, 'ins' | 'del'>> = { '+': 'ins', '-': 'del' };

/** Trailing commas are removed, so that a line does not count as changed when an entry is added after it. */
const linesOf = (page: VersionChange['after']): string => jsonText(page).replace(/,$/gm, '');

export function Diff({ before, after }: VersionChange): ReactNode {
  const { hunks } = structuredPatch('', '', linesOf(before), linesOf(after));
  if (hunks.length === 0) return <p className="muted">{t('页面没有改动')}</p>;
  return (
    <div className="design-diff">
      {hunks.map(({ newStart, lines }) => (
        <pre key={newStart}>
          {lines.map((line, index) => {
            const Line = LINE_TAGS[line.charAt(0)] ?? 'span';
            return <Line key={index}>{line}</Line>;
          })}
        </pre>
      ))}
    </div>
  );
}
