import { compact, map, union } from 'lodash-es';
import { allOf } from '../conditions.ts';
import { isFile } from '../field-types/index.ts';
import type { Site } from '../load/site.ts';
import type { Action, Deed, List, Write } from '../model.ts';
import { placeholdersOf } from '../protocol.ts';
import type { ActionSpec } from '../spec.generated.ts';
import type { Linker } from './linker.ts';
import { linkColumnNames } from './list.ts';
import { linkWhere } from './where.ts';
import { linkEdit, linkMove } from './write.ts';

/** The page that an action belongs to, and the settings that its link may use. */
export interface ActionContext {
  linker: Linker;
  pageId: string;
  list: List;
  settings: string[];
  /** The columns that the page shows with each transition. */
  shows?: string[];
}

type Place = 'actions' | 'rowActions';
type Kind = Deed['kind'] | 'transition';

interface ActionKind<K extends Kind> {
  title: string;
  place: Place;
  link(spec: NonNullable<ActionSpec[K]>, context: ActionContext, site: Site, name: string): Deed;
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

/**
 * Adds the page's file columns to the dialog, because a user who decides on a row should see its documents and photos.
 */
function shownWithTransition(
  own: string[] | undefined,
  { list, shows }: ActionContext,
): string[] | undefined {
  const files = list.columns.filter(({ field, display }) => display !== false && isFile(field));
  const names = union(shows, own, map(files, 'name'));
  return names.length > 0 ? names : undefined;
}

export function linkActions(
  context: ActionContext,
  place: Place,
  specs: Record<string, ActionSpec> | undefined,
  site: Site,
): Action[] {
  const { linker, list } = context;
  const all = Object.keys(kinds) as Kind[];
  return site.at(place).each(specs, (spec, name, at) => {
    // A create with `carry` starts from a row, so it is a row action.
    const fitting = all.filter(
      (kind) => (kind === 'create' && spec.create?.carry ? 'rowActions' : kinds[kind].place) === place,
    );
    const [kind, second] = all.filter((each) => spec[each] !== undefined);
    if (!kind || second || !fitting.includes(kind))
      return at.fail(`Give exactly one of: ${fitting.join(', ')}.`);
    if (spec.bulk && (kind === 'detail' || place === 'actions'))
      at.at('bulk').fail('Only a row action that writes, or a link, can run in bulk.');
    linker.audience(spec.for, at.at('for'));

    const [when, shownWhen] = (['when', 'shownWhen'] as const).map((key) => {
      if (spec[key] && place === 'actions') at.at(key).fail(`Only a row action has "${key}".`);
      return (
        spec[key] &&
        linker.shared(spec[key], list.entity, () => linkWhere(linker, list.entity, spec[key], at.at(key)))
      );
    });
    const deed = linkDeed(kind, spec, context, at, name);
    const transition = deed.kind === 'update' ? deed.transition : undefined;
    const own = linkColumnNames(spec.shows, list, site, at.at('shows'));
    const shown = compact([when, shownWhen, transition?.from, transition?.guard.when]);
    return {
      name,
      title: linker.text(spec.title, at.at('title')) ?? transition?.title ?? kinds[kind].title,
      when,
      shownWhen: shown.length > 0 ? allOf(...shown) : undefined,
      warning: linker.text(spec.warning, at.at('warning')) ?? transition?.warning,
      trial: linker.text(spec.trial, at.at('trial')),
      shows: transition ? shownWithTransition(own, context) : own,
      bulk: spec.bulk ?? false,
      audience: spec.for,
      hidden: spec.hidden,
      danger: spec.danger ?? transition?.danger ?? kind === 'remove',
      // The spread goes last, because V8 is several times slower at adding keys after a spread.
      ...deed,
    };
  });
}

export function isWrite(action: Action): action is Action & Write {
  return 'method' in action;
}
