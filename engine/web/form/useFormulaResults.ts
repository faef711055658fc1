import { isEqual, map, mapValues, zipObject } from 'lodash-es';
import { useEffect, useState } from 'react';
import type { Values } from '../../schema/json.ts';
import { useApi } from '../api.ts';
import { type Tables, toCall, filledLines } from './lines/lines.ts';

const PAUSE_MILLISECONDS = 150;

/** The results of a table's formulas, by the key of the line. */
export type LineResults = Record<number, Values | undefined>;

export interface FormulaResults {
  values: Values;
  lines: Record<string, LineResults | undefined>;
}

const NO_RESULTS: FormulaResults = { values: {}, lines: {} };

/** Results that have not changed keep their identity, so that their lines are not rendered again. */
function mergeResults(earlier: LineResults | undefined, later: LineResults): LineResults {
  return mapValues(later, (values, key) =>
    isEqual(values, earlier?.[Number(key)]) ? earlier?.[Number(key)] : values,
  );
}

/** Has the server compute the form's formulas at each pause in typing, with the SQL that will compute them once it is saved. */
export function useFormulaResults(
  url: string | undefined,
  id: number | undefined,
  values: Values,
  tables: Tables,
): FormulaResults {
  const api = useApi();
  const [results, setResults] = useState(NO_RESULTS);
  useEffect(() => {
    if (!url) return undefined;
    const controller = new AbortController();
    const compute = async (): Promise<void> => {
      const data = { ...values, ...toCall(tables), id };
      const reply = await api
        .call<{ values: Values; lines: Record<string, Values[]> }>(url, {
          method: 'POST',
          data,
          signal: controller.signal,
        })
        .catch(() => undefined);
      if (controller.signal.aborted) return;
      // No result is better than an outdated one. Saving does not depend on it.
      if (!reply) return setResults(NO_RESULTS);
      setResults((earlier) => ({
        values: reply.values,
        lines: mapValues(tables, (table, name) =>
          mergeResults(
            earlier.lines[name],
            zipObject(map(filledLines(table), 'key'), reply.lines[name] ?? []),
          ),
        ),
      }));
    };
    const timer = setTimeout(() => void compute(), PAUSE_MILLISECONDS);
    return () => {
      clearTimeout(timer);
      controller.abort();
    };
  }, [api, url, id, values, tables]);
  return results;
}
