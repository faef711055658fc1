import cronParser from 'cron-parser';
import { attempt, castArray, difference, isError, map } from 'lodash-es';
import { canBeRevealed } from '../access.ts';
import type { Automation, Notify, Webhook } from '../automation-model.ts';
import { conjunctsOf } from '../conditions.ts';
import { isObject } from '../json.ts';
import type { SourceLocation } from '../load/source-location.ts';
import type { Entity, Field } from '../model.ts';
import type { AutomationSpec, NotifySpec, WebhookSpec } from '../spec.generated.ts';
import { linkAutomationWrites } from './automation-writes.ts';
import { linkStoredField } from './field.ts';
import { lifecycleSpecsOf } from './lifecycle.ts';
import type { Linker } from './linker.ts';
import { linkTextTemplate, linkValueField } from './text-template.ts';
import { linkWhere } from './where.ts';

const WRITE_EVENTS = ['create', 'update'];

function linkSchedule(schedule: string, location: SourceLocation): string {
  const next = attempt(() => cronParser.parseExpression(schedule).next());
  if (schedule.trim().split(/\s+/).length !== 5 || isError(next))
    location.fail('A schedule is a cron expression of five parts, such as "0 7 * * *" for 07:00 every day.');
  return schedule;
}

function linkTrigger(
  linker: Linker,
  entity: Entity,
  { on, changed }: AutomationSpec,
  location: SourceLocation,
): Pick<Automation, 'events' | 'schedule' | 'changed'> {
  const document = linker.documentOf(entity);
  const lifecycles = document ? lifecycleSpecsOf(document.spec, document.location) : [];
  const transitions = lifecycles.flatMap(([lifecycle]) => Object.keys(lifecycle.transitions));
  const events = (isObject(on) ? [] : castArray(on as string | string[])).map((event) =>
    location.at('on').expect(event, [...WRITE_EVENTS, ...transitions], `event of ${entity.name}`),
  );
  if (changed && !events.includes('update'))
    location.at('changed').fail('"changed" narrows an update. Add "update" to "on", or remove this.');
  return {
    events,
    schedule: isObject(on) ? linkSchedule(String(on.schedule), location.at('on', 'schedule')) : undefined,
    changed: changed?.map((name, index) => {
      const at = location.at('changed', index);
      const field = linker.field(entity, name, at);
      return field.owned ? field : linkStoredField(linker, entity, name, at);
    }),
  };
}

function linkRecipient(linker: Linker, entity: Entity, dotted: string, location: SourceLocation): Field {
  const field = linkValueField(linker, entity, dotted, location);
  const organisations = linker.documents.all('organisation').map(({ spec }) => spec.entity);
  const isRecipient = field.target
    ? ['account', ...organisations].includes(field.target.name)
    : ['text', 'code'].includes(field.type) && !field.personal;
  if (!isRecipient)
    location.fail(`"${dotted}" must be a ref to an account, a ref to an organisation, or a login.`);
  return field;
}

function linkNotify(linker: Linker, entity: Entity, spec: NotifySpec, location: SourceLocation): Notify {
  const { roles = [], to = [], mail = false } = spec;
  if (roles.length + to.length === 0) location.fail('Nobody would be told. Add "roles" or "to".');
  linker.checkAudience(roles, location.at('roles'));
  const isListed = linker.documents
    .all('page')
    .some(({ spec: page }) => page.kind !== 'report' && page.source?.entity === entity.name);
  if (!isListed)
    location.report(
      `No page lists ${entity.name}, so nobody may see its rows or be told of them. Add a page, or notify from another entity.`,
      'warning',
    );
  return {
    roles,
    to: to.map((dotted, index) => linkRecipient(linker, entity, dotted, location.at('to', index))),
    message: linkTextTemplate(linker, entity, spec.message, location.at('message')),
    sendsMail: mail,
  };
}

function linkWebhook(linker: Linker, entity: Entity, spec: WebhookSpec, location: SourceLocation): Webhook {
  const linkFields = (key: 'fields' | 'reveal'): Field[] =>
    (spec[key] ?? []).map((dotted, index) => linkValueField(linker, entity, dotted, location.at(key, index)));
  const revealed = linkFields('reveal');
  const wrong = revealed.find((field) => !canBeRevealed(field));
  if (wrong)
    location.at('reveal').fail(`"${wrong.name}" is a secret, or is not masked. Move it to "fields".`);
  return {
    to: spec.to,
    message: spec.message
      ? linkTextTemplate(linker, entity, spec.message, location.at('message'))
      : undefined,
    fields: linkFields('fields'),
    revealed,
  };
}

function linkAutomation(
  linker: Linker,
  entity: Entity,
  spec: AutomationSpec,
  name: string,
  location: SourceLocation,
): Automation {
  const { set, clear, create, notify, webhook } = spec;
  if (!entity.table) location.fail('Only an entity with a table has automations.');
  if (!(set ?? clear ?? create ?? notify ?? webhook))
    location.fail('It does nothing. Add "set", "create", "notify" or "webhook".');
  return {
    key: `${entity.name}.${name}`,
    title: linker.text(spec.title, location.at('title')) ?? name,
    entity,
    ...linkTrigger(linker, entity, spec, location),
    when: linkWhere(linker, entity, spec.when, location.at('when')),
    runsOnce: spec.once ?? false,
    ...linkAutomationWrites(linker, entity, spec, location),
    notify: notify && linkNotify(linker, entity, notify, location.at('notify')),
    webhook: webhook && linkWebhook(linker, entity, webhook, location.at('webhook')),
  };
}

/** Whether each new row is certain to make it create another. */
function alwaysCreates({ events, when, forEach, create }: Automation): boolean {
  return events.includes('create') && conjunctsOf(when).length === 0 && !forEach && create !== undefined;
}

/** The automations by which the first of `chain` would run again and again, if there are such. */
function findEndlessLoop(chain: Automation[]): Automation[] | undefined {
  const next = chain.at(-1)?.create?.entity.automations.filter(alwaysCreates) ?? [];
  if (next.includes(chain[0] as Automation)) return chain;
  return difference(next, chain)
    .map((automation) => findEndlessLoop([...chain, automation]))
    .find(Boolean);
}

/** Runs once all entities are linked, because an automation writes to others than its own. */
export function linkAutomations(linker: Linker, entities: Entity[]): void {
  const locations = new Map<Automation, SourceLocation>();
  for (const entity of entities) {
    const document = linker.documentOf(entity);
    if (!document) continue;
    entity.automations = document.location
      .at('automations')
      .each(document.spec.automations, (spec, name, at) => {
        const automation = linkAutomation(linker, entity, spec, name, at);
        locations.set(automation, at);
        return automation;
      });
  }
  for (const [automation, location] of locations) {
    const loop = alwaysCreates(automation) && findEndlessLoop([automation]);
    if (loop)
      location
        .at('create')
        .report(
          `An endless loop: ${map([...loop, automation], 'key').join(' > ')}. Give one of them a "when".`,
        );
  }
}
