/** What a statement is, by its first words. Users' text is never part of one. */
import { PREPARED, type QueryOptions } from './database.ts';
import type { PoolQuota } from './pool-quotas.ts';

/** `short` and `long` are reads as well. An `ending` gives something back, and so must always run. */
export type Kind = 'short' | 'read' | 'long' | 'write' | 'transaction' | 'ending';

const WRITES = /\b(insert into|delete from|update \S+ set)\s/i;
const KINDS: [RegExp, Kind][] = [
  [/^[\s(]*select\b/i, 'read'],
  [/^\s*(declare|fetch|(begin|start transaction)\b[\w ,]*read only)\b/i, 'long'],
  [/^\s*(begin|start transaction)\b/i, 'transaction'],
  [/^\s*(commit|rollback|close)\b/i, 'ending'],
  [/^\s*set\b/i, 'short'],
];

export function kindOf(text: string): Kind {
  if (text.startsWith(PREPARED)) return kindOf(text.slice(PREPARED.length)) === 'read' ? 'short' : 'write';
  if (/^\s*with\b/i.test(text)) return WRITES.test(text) ? 'write' : 'read';
  return KINDS.find(([start]) => start.test(text))?.[1] ?? 'write';
}

/** A lone write and a short read wait in no lane. */
export function laneOf(kind: Kind, { isReport }: QueryOptions): PoolQuota | undefined {
  if (kind === 'read') return isReport ? 'report' : 'list';
  if (kind === 'long') return 'export';
  return kind === 'transaction' ? 'write' : undefined;
}
