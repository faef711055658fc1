/** `qiping new role`. */
import { startCase } from 'lodash-es';
import { SetupError } from '../../engine/server/errors.ts';
import { commaList, type Generator } from './scaffold.ts';

export const role: Generator = {
  usage: 'NAME [--kind KIND] [--pages Group/Page,Group/*] [--title TEXT]',
  values: ['kind', 'pages', 'title'],
  generate({ name, catalog, value }) {
    if (!/^[a-z][A-Za-z0-9]{0,23}$/.test(name))
      throw new SetupError(`A role has a short name in camelCase, such as clerk; "${name}" is not one.`);
    const existing = [...catalog.roles.keys()].find((each) => each.toLowerCase() === name.toLowerCase());
    if (existing) throw new SetupError(`The role ${existing} exists. Edit it in roles/${existing}.json.`);
    const kind = value('kind');
    const pages = Object.fromEntries((commaList(value('pages')) ?? []).map((id) => [id, true]));
    return {
      files: {
        [`roles/${name}.json`]: { title: value('title') ?? startCase(name), ...(kind && { kind }), pages },
      },
      next: ['serve --demo --watch'],
    };
  },
};
