/** The linked form of an entity's automations. */
import type { Catalog, Condition, Default, Entity, Field } from './model.ts';
import type { TextTemplate } from './text-template.ts';

export interface Assignment {
  field: Field;
  /** What is copied: a value of the row or, with `forEach`, of the line. */
  source?: Field;
  /** Otherwise a value, written as a field's default is. With neither, the field is cleared. */
  value?: Default;
}

/** The values that an automation writes to rows of one entity. */
export interface AutomationWrite {
  entity: Entity;
  assignments: Assignment[];
}

export interface AutomationUpdate extends AutomationWrite {
  /** Reads the id of the row to change. It is the id itself where a row changes its own fields. */
  ref: Field;
}

/** The lines of a row, or of a row that it refers to. */
export interface AutomationLines {
  entity: Entity;
  /** Reads the id of the row that has the lines. */
  owner: Field;
  /** The lines' ref to that row. */
  by: Field;
  where: Condition;
}

export interface Notify {
  /** Kinds of caller and roles. */
  roles: string[];
  /** Each reads a ref to an account, a ref to an organisation, or a login. */
  to: Field[];
  message: TextTemplate;
  sendsMail: boolean;
}

export interface Webhook {
  /** The name under which the operator configures its address. */
  to: string;
  message?: TextTemplate;
  fields: Field[];
  /** Personal fields that are sent unmasked. */
  revealed: Field[];
}

export interface Automation {
  /** Its entity's name and its own, as in order.large. Notices, marks and jobs are stored under it. */
  key: string;
  title: string;
  entity: Entity;
  /** `create`, `update`, and the names of transitions. Empty if it has a schedule. */
  events: string[];
  /** A cron expression. */
  schedule?: string;
  /** If present, an update counts only if it changes one of these. */
  changed?: Field[];
  when: Condition;
  runsOnce: boolean;
  forEach?: AutomationLines;
  create?: AutomationWrite;
  updates: AutomationUpdate[];
  notify?: Notify;
  webhook?: Webhook;
}

/** The automations of all entities, by key. */
export function automationsOf({ entities }: Catalog): Map<string, Automation> {
  const all = [...entities.values()].flatMap(({ automations }) => automations);
  return new Map(all.map((automation) => [automation.key, automation]));
}
