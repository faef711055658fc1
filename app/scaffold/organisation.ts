/** `qiping new organisation`: a kind of caller, its entity, a list with forms, and two sample rows. */
import { kebabCase, snakeCase, startCase } from 'lodash-es';
import { getOrThrow } from '../../engine/schema/fields.ts';
import { assertNewEntity, listPageId } from './entity.ts';
import { buildList } from './list.ts';
import type { Files, Generator } from './scaffold.ts';

const SAMPLES = 'name\nNorth\nSouth\n';

export function organisationGenerator(tablePrefix = ''): Generator {
  return {
    usage: 'NAME [--tree] [--title TEXT] [--page Group/Page] [--roles A,B]',
    values: ['title', 'page', 'roles'],
    flags: ['tree'],
    generate(request) {
      const { name, value, flag, withFiles } = request;
      assertNewEntity(request);
      const page = listPageId(request);
      const title = value('title') ?? startCase(name);
      const isTree = flag('tree');
      const declarations: Files = {
        [`organisations/${name}.json`]: { title, entity: name, ...(isTree && { tree: true }) },
        [`entities/${name}.json`]: {
          title,
          table: tablePrefix + snakeCase(name),
          ...(isTree && { parent: 'parentId' }),
          scope: {},
          fields: {
            name: { title: 'Name', type: 'text', required: true, unique: true },
            ...(isTree && {
              parentId: { title: 'Part of', type: 'ref', entity: name },
              parentName: { title: 'Part of', from: 'parentId.name' },
            }),
          },
        },
      };
      const entity = getOrThrow(withFiles(declarations).catalog().entities, name);
      return {
        files: {
          ...declarations,
          [`pages/${page}.json`]: { kind: 'list', title, ...buildList(entity, undefined, true) },
          [`samples/${name}.csv`]: SAMPLES,
        },
        page,
        migration: kebabCase(name),
      };
    },
  };
}
