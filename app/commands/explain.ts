import { explainPage } from '../../engine/schema/load/explain.ts';
import { suggest } from '../../engine/schema/load/problem.ts';
import { SetupError } from '../../engine/server/errors.ts';
import { loadValidSchemas } from '../assemble.ts';
import { type Command, readRegion } from './command.ts';

export const explain: Command = {
  usage: 'Group/Page [--region CODE] [--json]',
  summary: 'Prints a page as its files make it, with the file that set each value. It needs no database.',
  positionals: [1, 1],
  values: ['region'],
  flags: ['json'],
  run({ setup, positionals: [id = ''], value, flag }) {
    const schemas = loadValidSchemas(setup);
    const region = readRegion({ value }, schemas);
    const { pages } = schemas.catalog(region);
    const page = pages.get(id);
    if (!page) {
      const elsewhere = schemas.regions.filter((code) => schemas.catalog(code).pages.has(id));
      const hint =
        elsewhere.length > 0
          ? `It exists with --region ${elsewhere.join(' or ')}.`
          : suggest(id, pages.keys());
      throw new SetupError(`Unknown page "${id}". ${hint}`);
    }
    const values = explainPage(schemas.layersOf(region), page);
    const width = Math.max(...values.map(({ pointer }) => pointer.length));
    const lines = values.map(
      ({ pointer, value: json, file }) => `${pointer.padEnd(width)}  ${JSON.stringify(json)}  <- ${file}`,
    );
    console.log(flag('json') ? JSON.stringify(values, null, 2) : lines.join('\n'));
    return 0;
  },
};
