/** The part of `qiping/plugin` that also runs in the browser. The web build resolves the module to this file. */
export type { Entities, EntityName, EntityRow } from '../schema/entity-rows.ts';
export { formatInstant, shiftMonth, dayOf, isDay, shiftDay, timeRangeOf } from '../schema/calendar.ts';
export { normalizeName } from '../schema/field-types/field-type.ts';
export { parseOperand } from '../schema/field-types/index.ts';
export { stripUnstorable, splitList } from '../schema/field-types/text.ts';
export { getOrThrow } from '../schema/fields.ts';
export { isObject } from '../schema/json.ts';
export { mergePatch } from '../schema/load/merge-patch.ts';
export { SourceLocation } from '../schema/load/source-location.ts';
export { msg } from '../schema/messages.ts';
export { fillPlaceholders } from '../schema/protocol.ts';
export { lineageOf, levelOf } from '../schema/region-code.ts';
export { withParams } from '../schema/url.ts';
export { isRegionCode } from '../schema/region-code.ts';
