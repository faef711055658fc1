import type { ServerPlugin } from '../../../engine/server/plugin.ts';
import { findAccountByLogin } from '../../login/server/accounts.ts';
import { keepJob, queueJob } from './effects.ts';
import { jobRoutes, authenticateDuringImport } from './routes.ts';

export const jobs: ServerPlugin = {
  recognize: authenticateDuringImport,
  findCaller: async (runtime, login) => (await findAccountByLogin(runtime, login))?.caller,
  effects: { keepJob, queueJob },
  routes: jobRoutes,
};
