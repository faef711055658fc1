import { has, isEqual, omit, some, without } from 'lodash-es';
import { msg } from '../../schema/messages.ts';
import { placeholdersOf, REVEAL } from '../../schema/protocol.ts';
import type { GuardContext } from './guard.ts';
import { allowedActions, actionsOf, ACTION_LISTS } from './source-pages.ts';
import type { DesignTarget } from './design-target.ts';

/** The keys that say what an action does, for whom and on which rows, without those that say how it looks. */
const behaviourOf = (spec: unknown): object =>
  omit(spec as object, 'title', 'danger', 'warning', 'shows', 'after');

/** A link must have a letter after its first slash, since a browser reads // and /\ as another host. */
const ON_THIS_SITE = /^\/[A-Za-z][^\s\\]*$/;

function wasDeclared({ layers, location: { page } }: DesignTarget, action: string): boolean {
  return layers.some(
    ({ kind, name, json }) =>
      kind === 'page' && name === page && ACTION_LISTS.some((listName) => has(json, [listName, action])),
  );
}

/**
 * An action must be copied unchanged from a source page, with its name, since roles grant it by name. Only a link
 * within the site may be new.
 */
export function guardActions({ target, page, spec, sourcePages, own, addProblem }: GuardContext): void {
  const available = allowedActions(target, sourcePages, spec);
  for (const listName of ACTION_LISTS) {
    for (const action of page[listName]) {
      const { name } = action;
      const behaviour = behaviourOf(spec[listName]?.[name]);
      const isSame = (other: unknown): boolean => isEqual(behaviourOf(other), behaviour);
      const sameName = own.filter((each) => some(actionsOf(each.page), { name }));
      const at = [listName, name];
      // Roles and code may still refer to the name of an action that a file has removed.
      const reusesRemovedName = action.kind === 'link' && sameName.length === 0 && wasDeclared(target, name);
      if (name === REVEAL || reusesRemovedName) {
        addProblem(at, msg('“{name}”是一项权限的名称，请给操作换一个名称', { name }));
      } else if (
        action.kind === 'link' &&
        !available.some((candidate) => candidate.name === name && isSame(candidate.spec))
      ) {
        const known = ['id', ...page.list.columns.map((column) => column.name)];
        const isPlain = without(Object.keys(behaviour), 'link', 'bulk').length === 0;
        if (
          !ON_THIS_SITE.test(action.address) ||
          without(placeholdersOf(action.address), ...known).length > 0
        )
          addProblem([...at, 'link'], msg('链接只能是本站的地址，如 /Main，其中只能引用本页的列'));
        else if (!isPlain) addProblem(at, msg('新的链接不能带条件'));
      } else if (sameName.length > 0 && !sameName.some((each) => isSame(each.spec[listName]?.[name]))) {
        addProblem(at, msg('操作“{name}”做什么、对谁开放只能在文件中修改', { name }));
      } else if (!available.some((candidate) => candidate.name === name && isSame(candidate.spec))) {
        addProblem(
          at,
          msg('您不能对这些数据执行操作“{name}”：只能原样选用您在其他页面上已有的操作', { name }),
        );
      }
    }
  }
}
