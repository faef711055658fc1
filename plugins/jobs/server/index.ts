import type { Plugin } from 'qiping/plugin';
import { findAccountByLogin } from '../../login/server/accounts.ts';
import { keepJob, queueJob } from './effects.ts';
import { jobRoutes, authenticateDuringImport } from './routes.ts';

export default {
  name: 'jobs',
  recognize: authenticateDuringImport,
  findCaller: async (runtime, login) => (await findAccountByLogin(runtime, login))?.caller,
  effects: { keepJob, queueJob },
  routes: jobRoutes,
} satisfies Plugin;
