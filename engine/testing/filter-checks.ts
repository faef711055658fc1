/** Each filter is given a value from a real row, and the reply is compared with the same filter applied in memory. */
import assert from 'node:assert/strict';
import { castArray, compact, map, uniq } from 'lodash-es';
import { isEmpty, type Row, type Scalar } from '../schema/json.ts';
import { MASK } from '../schema/masks.ts';
import type { UrlParams } from '../schema/url.ts';
import type { FilterView } from '../schema/view/views.ts';
import type { Check, PageUnderTest } from './page-under-test.ts';

interface Probe {
  params: UrlParams;
  matches: (value: Scalar) => boolean;
}

interface TreeNode {
  id: number;
  children: TreeNode[];
}

/** A field read through a many has a list of values, of which any may match. */
function valuesOf(row: Row, { field }: FilterView): Scalar[] {
  return castArray(row[field]).filter((value) => !isEmpty(value)) as Scalar[];
}

function flatten(nodes: TreeNode[]): TreeNode[] {
  return nodes.flatMap((node) => [node, ...flatten(node.children)]);
}

async function probesOf(
  tested: PageUnderTest,
  filter: FilterView,
  value: Scalar,
  other: Scalar,
): Promise<Probe[]> {
  const [first = '', second = ''] = filter.params;
  switch (filter.op) {
    case 'eq':
      return [{ params: { [first]: value }, matches: (each) => each === value }];
    case 'in':
      return [
        {
          params: { [first]: uniq([value, other]).map(String) },
          matches: (each) => each === value || each === other,
        },
      ];
    case 'contains': {
      const letters = [...String(value)];
      const part = letters
        .slice(filter.type === 'flags' ? -1 : Number(letters.length > 2))
        .join('')
        .trim();
      return [
        {
          params: { [first]: part },
          matches: (each) => String(each).toLowerCase().includes(part.toLowerCase()),
        },
      ];
    }
    case 'range': {
      // An instant is request for by its day, which must take in that whole day.
      const cut = (each: Scalar): Scalar => (filter.type === 'instant' ? String(each).slice(0, 10) : each);
      return [
        { params: { [first]: cut(value) }, matches: (each) => cut(each) >= cut(value) },
        { params: { [second]: cut(value) }, matches: (each) => cut(each) <= cut(value) },
      ];
    }
    case 'under': {
      const nodes = flatten(filter.dropdown?.isTree ? await tested.get<TreeNode[]>(filter.dropdown.url) : []);
      const above = nodes
        .map((node) => map(flatten([node]), filter.dropdown?.value ?? 'id') as Scalar[])
        .filter((below) => below.includes(value));
      return above.map((below) => ({
        params: { [first]: below[0] },
        matches: (each) => below.includes(each),
      }));
    }
  }
}

/** The rows show only the mask of a personal value. Neither it nor the part that it shows may find them. */
async function checkMaskedFilter(
  tested: PageUnderTest,
  { params: [name = ''] }: FilterView,
  row: Row,
  masked: string,
): Promise<void> {
  for (const text of compact([masked, ...masked.split(MASK)])) {
    const { list } = await tested.list({ [name]: text });
    assert.ok(
      !list.some(({ id }) => id === row.id),
      `${name}=${text} found row ${row.id} by a part of a masked value`,
    );
  }
}

/** Tests one filter. `also` is called with the parameters of each request that has passed. */
export async function checkFilterOn(
  tested: PageUnderTest,
  filter: FilterView,
  also?: (params: UrlParams) => Promise<void>,
): Promise<string | void> {
  const { rows, filteredFields } = tested;
  const row = rows.find((each) => valuesOf(each, filter).length > 0);
  const [value] = row ? valuesOf(row, filter) : [];
  if (!row || value === undefined) return `no row has a value in ${filter.field}`;
  if (filter.isPersonal) return checkMaskedFilter(tested, filter, row, String(value));
  const other = rows.flatMap((each) => valuesOf(each, filter)).find((each) => each !== value) ?? value;
  const probes = await probesOf(tested, filter, value, other);
  if (probes.length === 0) return 'it has no dropdown to take its tree from';

  for (const { params, matches } of probes) {
    const request = JSON.stringify(params);
    const isMatch = (each: Row): boolean => valuesOf(each, filter).some(matches);
    const { totalCount, list } = await tested.list({
      ...params,
      ExtraFields: filteredFields.filter((field) => field === filter.field),
    });
    const stray = list.find((each) => !isMatch(each));
    assert.ok(
      list.some(({ id }) => id === row.id),
      `${request} lost row ${row.id}, which the value came from`,
    );
    assert.ok(!stray, `${request} kept row ${stray?.id}, which has ${JSON.stringify(stray?.[filter.field])}`);
    const expected = rows.filter(isMatch).length;
    if (tested.hasAllRows)
      assert.equal(totalCount, expected, `${request} counts ${totalCount} rows, but ${expected} match`);
    await also?.(params);
  }
}

export function filterChecks(tested: PageUnderTest): Check[] {
  return tested.view.filters.map((filter) => ({
    name: `filters by ${filter.name}`,
    run: () => checkFilterOn(tested, filter),
  }));
}
