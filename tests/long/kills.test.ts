import { surviveKills } from '../support/survival.ts';

surviveKills(50, 20_260_302, { jobs: true });
