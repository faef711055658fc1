/** Texts, values, dates and addresses. */
export { language, t } from '../../web/language.ts';
export type { Message } from '../../schema/messages.ts';
export { isEmpty, isObject, type Json, type JsonObject, type Row, type Values } from '../../schema/json.ts';
export { displayValue } from '../../schema/field-types/index.ts';
export type { ValueKind } from '../../schema/field-types/field-type.ts';
export { equalsIgnoringCase } from '../../schema/letter-case.ts';
export { dayOf, formatInstant } from '../../schema/calendar.ts';
export { withParams } from '../../schema/url.ts';
