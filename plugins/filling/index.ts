/** What other plugins may import of this one, on the server and in the browser. */
export { type Check, findFailedCheck, isPassedBeforeCheck, type PassedInspection } from './failed-check.ts';
export { UPLOAD } from './protocol.ts';
export { hasImpossibleWeights } from './readings.ts';
export { DAY, judgeInSequence } from './sequence.ts';
export {
  type ArchivedCylinder,
  judgeSingleFilling,
  type Readings,
  sortVerdicts,
  type Verdict,
} from './verdicts.ts';
