import { ownJobs, type Plugin } from 'qiping/plugin';
import { findAccountByLogin } from '../../login/server/accounts.ts';
import { jobRoutes } from './routes.ts';

export default {
  name: 'jobs',
  recognize: ownJobs.authenticateDuringImport,
  findCaller: async (runtime, login) => (await findAccountByLogin(runtime, login))?.caller,
  effects: ownJobs.effects,
  routes: jobRoutes,
} satisfies Plugin;
