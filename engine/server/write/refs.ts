/** Turns what users give for a ref, an id or a name, into the id of a row within their scope. */
import { uniq } from 'lodash-es';
import { dropdownContext, withoutScope } from '../../schema/access.ts';
import { normalizeName } from '../../schema/field-types/field-type.ts';
import { targetOf } from '../../schema/fields.ts';
import { isEmpty, type Scalar, type Values } from '../../schema/json.ts';
import { containsFullMask, MASKED_TEXT } from '../../schema/masks.ts';
import { ALWAYS, type Condition, type Field, type Input } from '../../schema/model.ts';
import { type Message, msg } from '../../schema/messages.ts';
import { getDropdown } from '../../schema/view/value-view.ts';
import type { Context } from '../runtime.ts';
import { selectAll, withIds } from '../query/query.ts';
import { countRows, readRows } from '../query/read.ts';
import { RequestError } from '../errors.ts';
import type { Draft } from './draft.ts';

function noSuchChoice({ title }: Field, id: number | string): RequestError {
  return new RequestError(
    'notFound',
    msg('{title} {id} 不存在，或不在您的权限范围内', { title: msg(title), id }),
  );
}

export function unknownName(name: string, labels: string[]): Message {
  const known = labels.slice(0, 12).map((label) => msg(label));
  return msg('“{name}”不在已知的名称中，例如：{known}', { name, known });
}

export function ambiguousName(name: string): Message {
  return msg('有多条记录都叫“{name}”，无法确定是哪一条', { name });
}

export async function isRefInScope(context: Context, field: Field, id: number): Promise<boolean> {
  const entity = targetOf(field);
  const dropdown = field.dropdown ? getDropdown(context.catalog, field.dropdown) : undefined;
  const picker = dropdown ? dropdownContext(dropdown, context) : context;
  const where = withIds(entity, [id], dropdown && picker !== context ? dropdown.where : ALWAYS);
  const [row] = await readRows(picker, { entity, where, select: {} });
  return row !== undefined;
}

export async function assertRefInScope(context: Context, field: Field, id: number): Promise<void> {
  if (!(await isRefInScope(context, field, id))) throw noSuchChoice(field, id);
}

/** A field whose dropdown lists its allowed values accepts no other value. */
export async function assertInDropdown(
  context: Context,
  { field, dependsOn = [] }: Input,
  values: Values,
): Promise<void> {
  const dropdown = getDropdown(context.catalog, field.dropdown ?? '');
  const { entity, where, filters, value } = dropdown;
  if (!value || isEmpty(values[field.name])) return;
  const narrowing = filters.filter(({ name }) => dependsOn.includes(name) && !isEmpty(values[name]));
  const tests = [{ name: field.name, field: value }, ...narrowing].map(
    ({ name, field: tested }): Condition => ({
      kind: 'in',
      path: [tested],
      values: [values[name] as Scalar],
    }),
  );
  const picker = dropdownContext(dropdown, context);
  if ((await countRows(picker, { entity, where: { kind: 'all', of: [where, ...tests] }, select: {} })) === 0)
    throw noSuchChoice(field, String(values[field.name]));
}

/** A placeholder id, used until the entity's save rule has matched the name. */
const NOT_YET_MATCHED = -1;

/**
 * Looks up the rows that one ref can point at, by name. A row that is still to be added has a temporary negative id.
 */
export class RefLookup {
  private readonly ids = new Map<string, number[]>();
  private readonly labels = new Map<number, string>();
  private readonly typed = new Map<string, number[]>();

  private constructor(readonly field: Field) {}

  static async load(context: Context, field: Field): Promise<RefLookup> {
    const entity = targetOf(field);
    const { label, otherNames } = entity;
    const names = new RefLookup(field);
    const select = selectAll(otherNames ? [label, otherNames] : [label]);
    const reader = field.addMissing?.matchAll
      ? withoutScope(context, 'with matchAll, a name matches the rows of every unit')
      : context;
    for (const row of await readRows(reader, { entity, where: ALWAYS, select })) {
      const others = otherNames ? String(row[otherNames.name] ?? '').split(/[,，]/) : [];
      names.add(row.id, String(row[label.name]), others);
    }
    return names;
  }

  /** The ids of the rows that have this name. */
  idsOf(name: string): number[] {
    return this.typed.get(name) ?? this.ids.get(normalizeName(name)) ?? [];
  }

  labelOf(id: number): string | undefined {
    return this.labels.get(id);
  }

  /** Replaces the draft's name by an id, or gives the draft a problem. */
  resolve(draft: Draft): void {
    const { name: field, addMissing } = this.field;
    const name = draft.values[field];
    if (typeof name !== 'string') return;
    if (addMissing && containsFullMask(name)) {
      draft.values[field] = undefined;
      return void draft.problems.push({ field, message: MASKED_TEXT });
    }
    if (addMissing) draft.typedNames = { ...draft.typedNames, [field]: name };
    if (addMissing?.matchedByRule) {
      draft.values[field] = NOT_YET_MATCHED;
      return;
    }
    if (!this.typed.has(name)) {
      if (addMissing && !this.ids.has(normalizeName(name))) this.add(-this.labels.size - 1, name, []);
      this.typed.set(name, this.ids.get(normalizeName(name)) ?? []);
    }
    const [id, second] = this.typed.get(name) ?? [];
    draft.values[field] = id;
    if (id === undefined)
      draft.problems.push({ field, message: unknownName(name, [...this.labels.values()]) });
    else if (second !== undefined) draft.problems.push({ field, message: ambiguousName(name) });
  }

  private add(id: number, label: string, otherNames: string[]): void {
    this.labels.set(id, label);
    for (const name of uniq([label, ...otherNames].map(normalizeName)).filter((each) => !isEmpty(each))) {
      this.ids.set(name, [...(this.ids.get(name) ?? []), id]);
    }
  }
}
