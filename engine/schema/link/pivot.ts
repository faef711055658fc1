import { find, map, partition } from 'lodash-es';
import { isDeterminedByGroups } from '../report.ts';
import type { SourceLocation } from '../load/source-location.ts';
import type { Column, Field, Pivot } from '../model.ts';

/** Without a column that says otherwise, a ref is named as in its picker, and any other value is shown as it is. */
function defaultHeading(group: Field): Field {
  const [, dropdown = ''] = group.dropdown?.split('/') ?? [];
  const label = group.target?.dropdowns.get(dropdown)?.label;
  return label ? { ...label, origin: { kind: 'from', path: [group, label] } } : group;
}

/**
 * A column that shows the pivot's group has no value in a row, so it gives the headings instead. The other columns are
 * returned.
 */
export function linkPivot(
  name: string,
  groups: Field[],
  declared: Column[],
  page: SourceLocation,
): { pivot: Pivot; columns: Column[] } {
  page.at('pivot').expect(name, map(groups, 'name'), 'field of groupBy');
  if (groups.length === 1)
    page
      .at('pivot')
      .fail(`"${name}" runs across the columns, so the rows need another field. Add one to "groupBy".`);
  const group = find(groups, { name }) as Field;
  const [ofPivot, columns] = partition(
    declared,
    ({ field }) => field === group || (!groups.includes(field) && isDeterminedByGroups([group], field)),
  );
  if (find(columns, { name: 'cells' }))
    page.at('columns', 'cells').fail('The rows of a pivot use the key "cells" already. Rename the column.');
  const [heading, second] = ofPivot.filter(({ field }) => field !== group);
  if (second)
    page
      .at('columns', second.name)
      .fail(`"${heading?.name}" gives the headings of the pivot already. Remove this column.`);
  return { pivot: { group, heading: heading?.field ?? defaultHeading(group) }, columns };
}
