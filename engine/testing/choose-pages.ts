import { map, uniq } from 'lodash-es';
import { suggest } from '../schema/load/problem.ts';
import { SetupError } from '../server/errors.ts';
import type { ListedPage } from './page-under-test.ts';

const groupOf = ({ id }: ListedPage): string => id.replace(/\/.*/, '');

/**
 * Selects pages by their ids or group names. With no names it selects all enabled pages. `hint` may explain why a page
 * is unknown.
 */
export function choosePages(
  pages: ListedPage[],
  names: string[],
  hint: (id: string) => string | undefined = () => undefined,
): ListedPage[] {
  const switchedOn = pages.filter(({ isSwitchedOff }) => !isSwitchedOff);
  const groups = uniq(switchedOn.map(groupOf));
  const find = (name: string): ListedPage | ListedPage[] => {
    if (groups.includes(name)) return switchedOn.filter((page) => groupOf(page) === name);
    if (!name.includes('/')) throw new SetupError(`Unknown group "${name}". ${suggest(name, groups)}`);
    const page = pages.find(({ id }) => id === name);
    if (!page)
      throw new SetupError(`Unknown page "${name}". ${hint(name) ?? suggest(name, map(pages, 'id'))}`);
    return page;
  };
  return names.length > 0 ? uniq(names.flatMap(find)) : switchedOn;
}
