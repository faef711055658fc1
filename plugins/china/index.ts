/** What other plugins may import of this one, on the server and in the browser. */
export { isDivision, notADivision } from './division-code.ts';
export { isIdentityCard } from './identifiers.ts';
export { getProvinceAbbreviation } from './provinces.ts';
export { CHINA_OFFSET } from './time-zone.ts';
