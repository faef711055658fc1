import { ownJobs, type Plugin } from 'qiping/plugin';
import { findAccountByLogin } from '../../login/server/index.ts';
import { jobRoutes } from './routes.ts';

export default {
  name: 'jobs',
  requires: ['login'],
  recognize: ownJobs.authenticateDuringImport,
  findCaller: async (runtime, login) => (await findAccountByLogin(runtime, login))?.caller,
  effects: ownJobs.effects,
  routes: jobRoutes,
} satisfies Plugin;
