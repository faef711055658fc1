import { describeProblem } from '../../engine/schema/load/problem.ts';
import { loadSchemas } from '../assemble.ts';
import type { Command } from './command.ts';

export const check: Command = {
  usage: '[--strict]',
  summary: 'Checks all schemas, without a database. --strict fails on warnings too.',
  flags: ['strict'],
  run({ setup, flag }) {
    const schemas = loadSchemas(setup);
    const problems = schemas.check();
    const errors = problems.filter(({ severity }) => severity === 'error').length;
    for (const problem of problems) console.log(describeProblem(problem));
    const { pages, entities } = schemas.catalog();
    const regions = schemas.regionCodes ? `, ${schemas.regions.length} regions` : '';
    const checked = `${pages.size} pages, ${entities.size} entities${regions}`;
    console.log(`${checked}: ${errors} errors, ${problems.length - errors} warnings`);
    return (flag('strict') ? problems.length : errors) > 0 ? 1 : 0;
  },
};
