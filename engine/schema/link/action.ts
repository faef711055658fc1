import { editableFields, needsValue } from '../fields.ts';
import type { Site } from '../load/site.ts';
import { type Action, ALWAYS, type Deed, type List, type Write } from '../model.ts';
import { placeholdersOf } from '../protocol.ts';
import type { ActionSpec, WriteSpec } from '../spec.generated.ts';
import { linkStoredField } from './field.ts';
import { linkActionForm } from './form.ts';
import type { Linker } from './linker.ts';
import { linkValue } from './literal.ts';
import { linkWhere } from './where.ts';

/** The page that an action stands on, and what its links may name. */
export interface ActionContext {
  linker: Linker;
  pageId: string;
  list: List;
  settings: string[];
}

type Place = 'actions' | 'rowActions';
type Kind = Deed['kind'];

interface ActionKind<K extends Kind> {
  title: string;
  place: Place;
  link(spec: NonNullable<ActionSpec[K]>, context: ActionContext, site: Site, name: string): Deed;
}

function linkWrite(
  kind: Write['kind'],
  spec: WriteSpec,
  { linker, pageId, list }: ActionContext,
  site: Site,
  name: string,
): Write {
  const { entity } = list;
  if (entity.appendOnly) site.fail(`Only the server writes ${entity.name}. Remove this action.`);
  if (kind === 'remove' && (spec.form ?? spec.fields ?? spec.set ?? spec.clear))
    site.fail('A removal has no form and sets nothing.');
  const inputs = kind === 'remove' ? [] : linkActionForm(linker, entity, spec, site);
  const set = site.at('set').each(spec.set, (value, key, at) => {
    return [key, linkValue(value, linkStoredField(linker, entity, key, at), at)] as const;
  });
  const cleared = (spec.clear ?? []).map(
    (key, index) => [linkStoredField(linker, entity, key, site.at('clear', index)).name, null] as const,
  );
  const given = [...inputs.map(({ field }) => field.name), ...Object.keys(spec.set ?? {})];
  const lacking = editableFields(entity).filter((field) => needsValue(field) && !given.includes(field.name));
  if (kind === 'create' && lacking[0])
    site.report(`A new row needs "${lacking[0].name}". Add it to the form, or to "set".`);
  return {
    kind,
    method: spec.method ?? 'POST',
    path: spec.path ?? `/api/actions/${pageId}/${name}`,
    inputs,
    set: Object.fromEntries([...set, ...cleared]),
    effect: spec.effect && site.at('effect').expect(spec.effect, linker.parts.effects, 'effect'),
  };
}

function expectOwnEntity(name: string, { linker, list }: ActionContext, site: Site): void {
  if (linker.entity(name, site) !== list.entity)
    site.fail(`The page's rows are of "${list.entity.name}". Name that.`);
}

const kinds: { [K in Kind]: ActionKind<K> } = {
  create: { title: '新增', place: 'actions', link: (...rest) => linkWrite('create', ...rest) },
  update: { title: '编辑', place: 'rowActions', link: (...rest) => linkWrite('update', ...rest) },

  import: {
    title: '导入',
    place: 'actions',
    link(name, context, site) {
      expectOwnEntity(name, context, site);
      if (context.list.entity.appendOnly || context.list.entity.store)
        site.fail(`Nothing can be imported into ${name}.`);
      return { kind: 'import' };
    },
  },
  detail: {
    title: '查看',
    place: 'rowActions',
    link(name, context, site) {
      expectOwnEntity(name, context, site);
      if (!context.list.entity.detail) site.fail(`The entity ${name} declares no "detail". Add one there.`);
      return { kind: 'detail' };
    },
  },
  link: {
    title: '打开',
    place: 'rowActions',
    link(address, { list, settings }, site) {
      const known = ['id', ...list.columns.map(({ name }) => name), ...settings];
      for (const name of placeholdersOf(address)) site.expect(name, known, 'column or setting');
      if (!/^(\/|https?:\/\/)/.test(address) && !settings.some((name) => address.startsWith(`{${name}}`))) {
        site.fail('A link starts with /, http://, https:// or a {setting}.');
      }
      return { kind: 'link', address };
    },
  },
  remove: { title: '删除', place: 'rowActions', link: (...rest) => linkWrite('remove', ...rest) },
};

function linkDeed<K extends Kind>(
  kind: K,
  spec: ActionSpec,
  context: ActionContext,
  site: Site,
  name: string,
): Deed {
  return kinds[kind].link(spec[kind] as NonNullable<ActionSpec[K]>, context, site.at(kind), name);
}

export function linkActions(
  context: ActionContext,
  place: Place,
  specs: Record<string, ActionSpec> | undefined,
  site: Site,
): Action[] {
  const { linker, list } = context;
  const all = Object.keys(kinds) as Kind[];
  const fitting = all.filter((kind) => kinds[kind].place === place);
  return site.at(place).each(specs, (spec, name, at) => {
    const [kind, second] = all.filter((each) => spec[each] !== undefined);
    if (!kind || second || !fitting.includes(kind))
      return at.fail(`Give exactly one of: ${fitting.join(', ')}.`);
    if (spec.bulk && kind !== 'update' && kind !== 'remove')
      at.at('bulk').fail('Only an update or a removal can run in bulk.');
    const [when, shownWhen] = (['when', 'shownWhen'] as const).map((key) => {
      if (spec[key] && place === 'actions') at.at(key).fail(`Only a row action has "${key}".`);
      return spec[key] && linkWhere(linker, list.entity, spec[key], at.at(key));
    });
    return {
      ...linkDeed(kind, spec, context, at, name),
      name,
      title: linker.text(spec.title, at.at('title')) ?? kinds[kind].title,
      when,
      shownWhen: shownWhen ? { kind: 'all', of: [when ?? ALWAYS, shownWhen] } : when,
      warning: linker.text(spec.warning, at.at('warning')),
      bulk: spec.bulk ?? false,
      hidden: spec.hidden,
      danger: spec.danger ?? kind === 'remove',
    };
  });
}

export function isWrite(action: Action): action is Action & Write {
  return 'method' in action;
}
