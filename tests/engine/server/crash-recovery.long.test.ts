import { surviveKills } from '../../support/crash-recovery.ts';

surviveKills(50, 20_260_302, { jobs: true });
