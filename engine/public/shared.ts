/**
 * Values, messages and dates. This is the part of `qiping/plugin` that also runs in the browser: the web build
 * resolves the module to this file, for the files that a plugin's two sides share.
 *
 * @example
 * const dueOn = shiftDay(dayOf(context.now), { days: 14 });
 * const notice = context.t(msg('Due on {dueOn}', { dueOn }));
 */

// Rows and JSON.
export type { Entities, EntityName, EntityRow } from '../schema/entity-rows.ts';
export {
  type Values as Row,
  type Values,
  type Json as Value,
  type Json,
  type JsonObject,
  type Scalar,
  isEmpty,
  isObject,
} from '../schema/json.ts';
export { getOrThrow } from '../schema/fields.ts';

// Messages.
export {
  msg,
  type Message,
  type MessageValues,
  type MessageValues as TextValues,
  type Translate,
} from '../schema/messages.ts';
export { chooseLanguage, htmlLanguage, type Language, languageName } from '../schema/languages.ts';

// Dates, in the project's time zone.
export {
  dayOf,
  monthOf,
  formatInstant,
  isDay,
  shiftDay,
  parseLocalTime,
  shiftMonth,
  timeRangeOf,
} from '../schema/calendar.ts';
export { atTimeZoneSql, getTimeZone } from '../schema/time-zone.ts';

// Text and codes.
export { normalizeName } from '../schema/field-types/field-type.ts';
export { parseOperand } from '../schema/field-types/index.ts';
export { stripUnstorable, splitList, joinList } from '../schema/field-types/text.ts';
export {
  caseKey,
  equalsIgnoringCase,
  groupIgnoringCase,
  CodeIndex,
  CaseInsensitiveMap,
} from '../schema/letter-case.ts';

// Addresses.
export { withParams, type UrlParams } from '../schema/url.ts';
export { fillPlaceholders, placeholdersOf } from '../schema/protocol.ts';

// Codes of regions.
export { isRegionCode, lineageOf, levelOf } from '../schema/region-code.ts';
