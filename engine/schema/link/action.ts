import { compact } from 'lodash-es';
import { allOf } from '../conditions.ts';
import { editableFields, needsValue } from '../fields.ts';
import { Broken, type Site } from '../load/site.ts';
import type { Action, Deed, Entity, Field, List, Write } from '../model.ts';
import { placeholdersOf } from '../protocol.ts';
import type { ActionSpec, WriteSpec } from '../spec.generated.ts';
import { linkStoredField } from './field.ts';
import { linkActionForm } from './form.ts';
import type { Linker } from './linker.ts';
import { linkColumnNames } from './list.ts';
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
type Kind = Deed['kind'] | 'transition';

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
    also: spec.also ?? [],
    inputs,
    set: Object.fromEntries([...set, ...cleared]),
    effect: spec.effect && site.at('effect').expect(spec.effect, linker.parts.effects, 'effect'),
    namedBy: spec.namedBy ? linkName(linker, entity, spec.namedBy, site.at('namedBy')) : undefined,
  };
}

function linkName(linker: Linker, entity: Entity, name: string, site: Site): Field {
  const field = linkStoredField(linker, entity, name, site);
  return field.type === 'code' && !field.personal && !field.visibleTo
    ? field
    : site.fail('Rows are named by a code that every caller may see.');
}

/** A write that is no transition, and so must leave the state alone. */
function linkEdit(
  kind: Write['kind'],
  spec: WriteSpec,
  context: ActionContext,
  site: Site,
  name: string,
): Write {
  const write = linkWrite(kind, spec, context, site, name);
  const { field, isAlsoEditable } = context.list.entity.lifecycle ?? {};
  if (
    field &&
    !isAlsoEditable &&
    (field.name in write.set || write.inputs.some((input) => input.field === field))
  )
    site.fail(`Only a transition changes "${field.name}". Name one with "transition".`);
  return write;
}

/** An update that sets the state. What it asks and does is declared, and so is checked, in the entity. */
function linkMove(wanted: string, context: ActionContext, site: Site, name: string): Write {
  const { entity } = context.list;
  const document = context.linker.documentOf(entity);
  const specs = document?.spec.lifecycle?.transitions ?? {};
  const spec = specs[site.expect(wanted, Object.keys(specs), `transition of ${entity.name}`)];
  const transition = entity.lifecycle?.transitions.get(wanted);
  if (!document || !spec || !entity.lifecycle || !transition) throw new Broken();
  const set = { [entity.lifecycle.field.name]: spec.to };
  return {
    ...linkWrite(
      'update',
      { ...spec, set },
      context,
      document.site.at('lifecycle', 'transitions', wanted),
      name,
    ),
    transition,
  };
}

function expectOwnEntity(name: string, { linker, list }: ActionContext, site: Site): void {
  if (linker.entity(name, site) !== list.entity)
    site.fail(`The page's rows are of "${list.entity.name}". Name that.`);
}

const kinds: { [K in Kind]: ActionKind<K> } = {
  create: { title: '新增', place: 'actions', link: (...rest) => linkEdit('create', ...rest) },
  update: { title: '编辑', place: 'rowActions', link: (...rest) => linkEdit('update', ...rest) },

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
  remove: { title: '删除', place: 'rowActions', link: (...rest) => linkEdit('remove', ...rest) },
  transition: { title: '编辑', place: 'rowActions', link: linkMove },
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
    if (spec.bulk && !['update', 'transition', 'remove'].includes(kind))
      at.at('bulk').fail('Only an update, a transition or a removal can run in bulk.');

    const [when, shownWhen] = (['when', 'shownWhen'] as const).map((key) => {
      if (spec[key] && place === 'actions') at.at(key).fail(`Only a row action has "${key}".`);
      return spec[key] && linkWhere(linker, list.entity, spec[key], at.at(key));
    });
    const deed = linkDeed(kind, spec, context, at, name);
    const transition = deed.kind === 'update' ? deed.transition : undefined;
    const shown = compact([when, shownWhen, transition?.from, transition?.guard.when]);
    return {
      ...deed,

      name,
      title: linker.text(spec.title, at.at('title')) ?? transition?.title ?? kinds[kind].title,
      when,
      shownWhen: shown.length > 0 ? allOf(...shown) : undefined,
      warning: linker.text(spec.warning, at.at('warning')) ?? transition?.warning,
      shows: linkColumnNames(spec.shows, list, site, at.at('shows')),
      bulk: spec.bulk ?? false,
      hidden: spec.hidden,
      danger: spec.danger ?? transition?.danger ?? kind === 'remove',
    };
  });
}

export function isWrite(action: Action): action is Action & Write {
  return 'method' in action;
}
