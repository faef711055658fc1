import { compact, map, union } from 'lodash-es';
import { allOf } from '../conditions.ts';
import { isFile } from '../field-types/index.ts';
import type { SourceLocation } from '../load/source-location.ts';
import type { Action, ActionBehavior, List, WriteAction } from '../model.ts';
import { placeholdersOf } from '../protocol.ts';
import type { ActionSpec } from '../spec.generated.ts';
import { findDocument } from './document.ts';
import type { Linker } from './linker.ts';
import { linkColumnNames } from './list.ts';
import { linkWhere } from './where.ts';
import { linkEdit, linkTransitionAction } from './write.ts';

/** The page that an action belongs to, and the settings that its link may use. */
export interface ActionContext {
  linker: Linker;
  pageId: string;
  list: List;
  /** The columns that the page declares, also those that could not be linked. */
  columnNames: string[];
  settings: string[];
  /** The columns that the page shows with each transition. */
  shows?: string[];
}

type ActionPlacement = 'actions' | 'rowActions';
type Kind = ActionBehavior['kind'] | 'transition';

interface ActionKind<K extends Kind> {
  title: string;
  placement: ActionPlacement;
  link(
    spec: NonNullable<ActionSpec[K]>,
    context: ActionContext,
    location: SourceLocation,
    name: string,
  ): ActionBehavior;
}

function expectOwnEntity(name: string, { linker, list }: ActionContext, location: SourceLocation): void {
  if (linker.entity(name, location) !== list.entity)
    location.fail(`The page's rows are of "${list.entity.name}". Name that.`);
}

const kinds: { [K in Kind]: ActionKind<K> } = {
  create: { title: '新增', placement: 'actions', link: (...rest) => linkEdit('create', ...rest) },
  update: { title: '编辑', placement: 'rowActions', link: (...rest) => linkEdit('update', ...rest) },

  import: {
    title: '导入',
    placement: 'actions',
    link(name, context, location) {
      expectOwnEntity(name, context, location);
      if (context.list.entity.appendOnly || context.list.entity.store)
        location.fail(`Nothing can be imported into ${name}.`);
      return { kind: 'import' };
    },
  },
  detail: {
    title: '查看',
    placement: 'rowActions',
    link(name, context, location) {
      expectOwnEntity(name, context, location);
      if (!context.list.entity.detail)
        location.fail(`The entity ${name} declares no "detail". Add one there.`);
      return { kind: 'detail' };
    },
  },
  document: {
    title: '打印',
    placement: 'rowActions',
    link: (name, { linker, list }, location) => ({
      kind: 'document',
      template: findDocument(linker, list.entity, name, location),
    }),
  },
  link: {
    title: '打开',
    placement: 'rowActions',
    link(address, { columnNames, settings }, location) {
      const known = ['id', ...columnNames, ...settings];
      for (const name of placeholdersOf(address)) location.expect(name, known, 'column or setting');
      if (!/^(\/|https?:\/\/)/.test(address) && !settings.some((name) => address.startsWith(`{${name}}`))) {
        location.fail('A link starts with /, http://, https:// or a {setting}.');
      }
      return { kind: 'link', address };
    },
  },
  remove: { title: '删除', placement: 'rowActions', link: (...rest) => linkEdit('remove', ...rest) },
  transition: { title: '编辑', placement: 'rowActions', link: linkTransitionAction },
};

function linkBehavior<K extends Kind>(
  kind: K,
  spec: ActionSpec,
  context: ActionContext,
  location: SourceLocation,
  name: string,
): ActionBehavior {
  return kinds[kind].link(spec[kind] as NonNullable<ActionSpec[K]>, context, location.at(kind), name);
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
  placement: ActionPlacement,
  specs: Record<string, ActionSpec> | undefined,
  location: SourceLocation,
): Action[] {
  const { linker, list } = context;
  const all = Object.keys(kinds) as Kind[];
  return location.at(placement).each(specs, (spec, name, at) => {
    // A create with `carry` starts from a row, so it is a row action.
    const allowed = all.filter(
      (kind) =>
        (kind === 'create' && spec.create?.carry ? 'rowActions' : kinds[kind].placement) === placement,
    );
    const [kind, second] = all.filter((each) => spec[each] !== undefined);
    if (!kind || second || !allowed.includes(kind))
      return at.fail(`Give exactly one of: ${allowed.join(', ')}.`);
    if (spec.bulk && (kind === 'detail' || kind === 'document' || placement === 'actions'))
      at.at('bulk').fail('Only a row action that writes, or a link, can run in bulk.');
    linker.checkAudience(spec.for, at.at('for'));

    const [when, shownWhen] = (['when', 'shownWhen'] as const).map((key) => {
      if (spec[key] && placement === 'actions') at.at(key).fail(`Only a row action has "${key}".`);
      return (
        spec[key] &&
        linker.linkOncePerEntity(spec[key], list.entity, () =>
          linkWhere(linker, list.entity, spec[key], at.at(key)),
        )
      );
    });
    const behavior = linkBehavior(kind, spec, context, at, name);
    if (spec.bulk && 'tables' in behavior && behavior.tables.length > 0)
      at.at('bulk').fail('Lines belong to one row. Remove "bulk", or name "fields" without the lines.');
    const transition = behavior.kind === 'update' ? behavior.transition : undefined;
    const own = linkColumnNames(spec.shows, list, location, at.at('shows'));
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
      ...behavior,
    };
  });
}

export function isWrite(action: Action): action is Action & WriteAction {
  return 'method' in action;
}
