import type { ServerPlugin } from '../../../engine/server/plugin.ts';
import { accountByLogin } from '../../login/server/accounts.ts';
import { keepJob, queueJob } from './effects.ts';
import { jobRoutes, knownToImport } from './routes.ts';

export const jobs: ServerPlugin = {
  recognize: knownToImport,
  findCaller: async (platform, login) => (await accountByLogin(platform, login))?.caller,
  effects: { keepJob, queueJob },
  routes: jobRoutes,
};
