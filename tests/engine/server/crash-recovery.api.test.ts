/** @module-tag sweep */
import { surviveKills } from '../../support/crash-recovery.ts';

surviveKills(2, 20_260_301);
