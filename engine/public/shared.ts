/** The part of `qiping/plugin` that also runs in the browser. The web build resolves the module to this file. */
export type { Entities, EntityName, EntityRow } from '../schema/entity-rows.ts';
