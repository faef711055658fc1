import { surviveKills } from '../support/survival.ts';

surviveKills(2, 20_260_301);
