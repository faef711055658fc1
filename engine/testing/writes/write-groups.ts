import { compact, groupBy, some } from 'lodash-es';
import { fieldsIn } from '../../schema/conditions.ts';
import { allInputs } from '../../schema/lines.ts';
import { isWrite } from '../../schema/link/action.ts';
import { ALWAYS, type Catalog, type Page, type WriteEndpoint } from '../../schema/model.ts';

/** One write, on each of the pages that share it. */
export type WriteGroup = [WriteEndpoint, ...WriteEndpoint[]];

function signatureOf({ action }: WriteEndpoint): string {
  const { entity, kind, transition, tables, set, effect, carry, each } = action;
  const form = [...allInputs(action), ...tables].map(({ field, required }) => [field.name, required]);
  return JSON.stringify([entity.name, kind, transition?.name, form, set, effect, carry, each?.field.name]);
}

export function groupWrites(pages: Page[]): WriteGroup[] {
  const writers = pages.flatMap((page) =>
    [...page.actions, ...page.rowActions].filter(isWrite).map((action) => ({ page, action })),
  );
  return Object.values(groupBy(writers, signatureOf)) as WriteGroup[];
}

/** A caller's region may lack the page, or have changed the write. */
export function existsIn({ pages }: Catalog, writer: WriteEndpoint): boolean {
  const own = groupWrites(compact([pages.get(writer.page.id)])).flat();
  return own.some(
    (each) => each.action.name === writer.action.name && signatureOf(each) === signatureOf(writer),
  );
}

/** Lists the writes that may put a row into the state that this write needs. */
export function precedingWrites(write: WriteGroup, all: WriteGroup[]): WriteGroup[] {
  const [{ page, action }] = write;
  const from = action.transition?.from;
  const testedFields = fieldsIn(action.shownWhen ?? ALWAYS);
  return all.filter(([writer]) => {
    const { entity, kind, transition, set, inputs } = writer.action;
    if (entity !== page.list.entity || signatureOf(writer) === signatureOf(write[0])) return false;
    // A create may first need another row removed, because of a unique key.
    if (action.kind === 'create' && !action.carry) return kind === 'remove';
    if (kind !== 'update') return kind === 'create';
    if (from?.kind === 'in') return transition && from.values.includes(transition.to);
    // What a store shows in a row may follow from any of its fields.
    return testedFields.some(
      ({ name }) => entity.store ?? (name in set || some(inputs, { field: { name } })),
    );
  });
}
