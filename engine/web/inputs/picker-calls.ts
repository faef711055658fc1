/** The calls that find a dropdown's options on the server. */
import { chunk, keyBy, uniq } from 'lodash-es';
import { CODES, type CodeMatches, type PickerPage, SEARCH } from '../../schema/picker-protocol.ts';
import { withParams } from '../../schema/url.ts';
import type { DropdownView } from '../../schema/view/views.ts';
import type { Api } from '../api.ts';
import { buildChoices, type Choice } from './useChoices.ts';

/** A scanned code may be a long address, and proxies limit the length of a URL. */
const CODES_PER_CALL = 40;

export async function searchChoices(
  api: Api,
  dropdown: DropdownView,
  { text, index = 1, signal }: { text: string; index?: number; signal?: AbortSignal },
): Promise<{ choices: Choice[]; hasMore: boolean }> {
  const url = withParams(dropdown.url, { PageIndex: index, [SEARCH]: text });
  const { list, hasMore } = await api.call<PickerPage>(url, { signal });
  return { choices: buildChoices(list, dropdown), hasMore };
}

/** The choices that have exactly each label or code, by its trimmed text: none if it is unknown, several if ambiguous. */
export async function findByCodes(
  api: Api,
  dropdown: DropdownView,
  codes: string[],
): Promise<Map<string, Choice[]>> {
  const found = new Map<string, Choice[]>();
  for (const batch of chunk(uniq(codes.map((code) => code.trim()).filter(Boolean)), CODES_PER_CALL)) {
    const { list, matches } = await api.call<CodeMatches>(withParams(dropdown.url, { [CODES]: batch }));
    const rows = keyBy(list, 'id');
    for (const { code, ids } of matches)
      found.set(
        code,
        buildChoices(
          ids.flatMap((id) => rows[id] ?? []),
          dropdown,
        ),
      );
  }
  return found;
}
