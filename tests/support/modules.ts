import { difference } from 'lodash-es';
import { GAS_PLATFORM } from '../../app/project.ts';

export const OPTIONAL_MODULES = ['insurance', 'vessels', 'supervision', 'delivery'];

export const platformWithout = (...modules) => ({
  ...GAS_PLATFORM,
  modules: difference(GAS_PLATFORM.modules, modules),
});
