/** When a name matches several rows, the other refs of the same line decide which one is meant. */
import { getOrThrow } from '../../schema/fields.ts';
import { ALWAYS } from '../../schema/model.ts';
import { msg } from '../../schema/messages.ts';
import type { Context } from '../runtime.ts';
import { selectAll } from '../query/query.ts';
import { readRows } from '../query/read.ts';
import type { Draft } from '../write/draft.ts';
import type { RefLookup } from '../write/refs.ts';

/**
 * Sets a draft's ref to the one row that its name and the other refs allow, or adds a problem that lists the choices.
 */
export type Disambiguator = (draft: Draft) => void;

async function createDisambiguator(
  context: Context,
  names: RefLookup,
  refs: RefLookup[],
): Promise<Disambiguator> {
  const { name: field, combinations = '' } = names.field;
  const entity = getOrThrow(context.catalog.entities, combinations);
  const others = refs.filter((other) => other !== names && entity.fields.has(other.field.name));
  const select = selectAll([names, ...others].map((each) => getOrThrow(entity.fields, each.field.name)));
  const allowed = await readRows(context, { entity, where: ALWAYS, select });

  return ({ values, problems }) => {
    const name = values[field];
    const candidates = typeof name === 'string' ? names.idsOf(name) : [];
    if (candidates.length < 2) return;
    const given = others.map(
      (other) => [other.field.name, other.idsOf(String(values[other.field.name]))] as const,
    );
    const rows = allowed.filter((row) => given.every(([other, ids]) => ids.includes(Number(row[other]))));
    const fitting = candidates.filter((id) => rows.some((row) => row[field] === id));
    values[field] = fitting.length === 1 ? fitting[0] : undefined;
    if (fitting.length === 1) return;
    const choices = (fitting.length > 0 ? fitting : candidates).map((id) => msg(names.labelOf(id) ?? ''));
    problems.push({
      field,
      message: msg('“{name}”不能确定是哪一种，请写明：{choices}', { name: String(name), choices }),
    });
  };
}

export function createDisambiguators(context: Context, refs: RefLookup[]): Promise<Disambiguator[]> {
  return Promise.all(
    refs.filter(({ field }) => field.combinations).map((names) => createDisambiguator(context, names, refs)),
  );
}
