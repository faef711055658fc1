/** After a save, only some of the pages are linked again. That must give what linking all of them gives. */
import { mapValues } from 'lodash-es';
import { expect, test } from 'vitest';
import { Schemas } from '../../../../engine/schema/link/schemas.ts';
import { listPage, schemasWith } from '../../../support/schemas.ts';

const [LIST, REPORT, OTHER] = ['List', 'Report', 'Other'].map((name) => `pages/Mine/${name}.json`);
const atPath = (path) => listPage({ endpoint: { path } });
const FIRST = {
  [LIST]: atPath('/api/mine'),
  [REPORT]: {
    kind: 'report',
    title: 'Report',
    source: {
      entity: 'cylinder',
      groupBy: ['category'],
      measures: { all: { title: 'All', count: '*', drill: 'List' } },
    },
    columns: { all: {} },
  },
  [OTHER]: listPage(),
};
const first = schemasWith(FIRST);
first.check();

/** Files that are the same stay the very same objects, as they do in a server that watches them. */
function filesAfter(changes) {
  const { files } = schemasWith(
    Object.fromEntries(Object.entries({ ...FIRST, ...changes }).filter(([, json]) => json)),
  );
  return files.map(
    (file) => first.files.find((each) => each.file === file.file && each.text === file.text) ?? file,
  );
}

function outcomeOf(schemas) {
  const { pages, disabled, readers, writers } = schemas.catalog();
  const answering = (all) => all.map((each) => (each.reader ?? each).page?.id);
  return {
    problems: schemas.check(),
    pages: [...pages.values()].map(({ id, title, list }) => [id, title, list.columns.length]),
    disabled,
    readers: mapValues(Object.fromEntries(readers), answering),
    writers: mapValues(Object.fromEntries(writers), answering),
  };
}

test.each([
  ['a page moves, and another takes its path', { [LIST]: listPage(), [OTHER]: atPath('/api/mine') }, 0],
  ['a page is removed and one is added', { [OTHER]: null, 'pages/Mine/New.json': listPage() }, 0],
  ['a page takes the path of an unchanged one', { [OTHER]: atPath('/api/mine') }, 1],
  ['the list that a report opens is removed', { [LIST]: null }, 1],
  [
    'that list takes another entity',
    { [LIST]: listPage({ source: { entity: 'station' }, columns: { name: {} } }) },
    1,
  ],
  ['a dictionary is broken', { 'dictionaries/mine.json': { optoins: [] } }, 1],
])('%s', (_, changes, least) => {
  const files = filesAfter(changes);
  const outcome = outcomeOf(first.withFiles(files));
  expect(Math.min(outcome.problems.length, 1)).toBe(least);
  expect(outcome).toEqual(outcomeOf(new Schemas(files, first.parts)));
});

test('the pages that a save leaves alone are kept, and those being served do not change', () => {
  const before = outcomeOf(first);
  const saved = first.withFiles(filesAfter({ [LIST]: listPage({ title: '没有译文' }) }));
  expect(saved.check()).toEqual([expect.objectContaining({ severity: 'warning', pointer: '/title' })]);
  expect(saved.catalog().pages.get('Mine/Report')).toBe(first.catalog().pages.get('Mine/Report'));
  expect(outcomeOf(first)).toEqual(before);
});
