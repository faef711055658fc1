import { suggest } from '../../engine/schema/load/problem.ts';
import { SetupError } from '../../engine/server/errors.ts';
import { scheduledJobsOf } from '../../engine/server/jobs/scheduled-automations.ts';
import { runJob } from '../../engine/server/jobs/scheduler.ts';
import { catalogFor } from '../../engine/server/runtime.ts';
import { loadSchemas } from '../assemble.ts';
import { operatorContext } from '../install.ts';
import { type Command, withRuntime } from './command.ts';

export const job: Command = {
  usage: '[NAME]',
  summary: 'Runs a scheduled job now. Without a name, lists the jobs and their schedules.',
  positionals: [0, 1],
  async run({ setup, positionals: [name] }) {
    if (!name) {
      const jobs = scheduledJobsOf(setup.registry, loadSchemas(setup).catalog());
      if (jobs.size === 0) console.log('This project has no scheduled job.');
      return jobs.forEach(({ schedule }, each) => console.log(`${each}  ${schedule}`));
    }
    await withRuntime(setup, async (runtime) => {
      const jobs = scheduledJobsOf(setup.registry, catalogFor(runtime));
      const wanted = jobs.get(name);
      if (!wanted) throw new SetupError(`Unknown job "${name}". ${suggest(name, jobs.keys())}`);
      if (!runtime.installation.isInstalled)
        throw new SetupError('The database is empty, so there is nothing to do.');
      console.log(await runJob(wanted, () => operatorContext(runtime)));
    });
  },
};
