import { suggest } from '../../engine/schema/load/problem.ts';
import { SetupError } from '../../engine/server/errors.ts';
import { runJob } from '../../engine/server/jobs/scheduler.ts';
import { operatorContext } from '../install.ts';
import { type Command, withRuntime } from './command.ts';

export const job: Command = {
  usage: '[NAME]',
  summary: 'Runs a scheduled job now. Without a name, lists the jobs and their schedules.',
  positionals: [0, 1],
  async run({ setup, positionals: [name] }) {
    const { jobs } = setup.registry;
    if (!name && jobs.size === 0) return console.log('No plugin of this project has a scheduled job.');
    if (!name) return jobs.forEach(({ schedule }, each) => console.log(`${each}  ${schedule}`));
    const wanted = jobs.get(name);
    if (!wanted) throw new SetupError(`Unknown job "${name}". ${suggest(name, jobs.keys())}`);
    await withRuntime(setup, async (runtime) => {
      if (!runtime.installation.isInstalled)
        throw new SetupError('The database is empty, so there is nothing to do.');
      console.log(await runJob(wanted, () => operatorContext(runtime)));
    });
  },
};
