/** What other plugins may import of this one, on the server and in the browser. */
export { APPROVAL, CONDEMNED, STATUS, VEHICLE } from './codes.ts';
export { buildScanPath, parseBarcode } from './label.ts';
export { listLicensedNames } from './licensed-media.ts';
export {
  type CylinderDates,
  endOfLife,
  latestNextInspection,
  type ServiceRule,
  validateCylinderDates,
} from './service-life.ts';
export { indexSpecs, isPlausibleTare, listSpecNames, type Spec, specKey, type TareRange } from './specs.ts';
