import { map } from 'lodash-es';
import { expect, test } from 'vitest';
import { deliverySchemasWith } from '../../../support/automation-project.ts';
import { CORE_ONLY } from '../../../support/branch-schemas.ts';
import { loadSchemas } from '../../../support/registry.ts';

function problemsWith(entities) {
  const drafts = map(deliverySchemasWith(entities), (json, place) => ({
    place,
    file: place,
    text: JSON.stringify(json),
  }));
  return loadSchemas({ project: { ...CORE_ONLY, languages: ['en'] } }, drafts).check();
}

const notify = { roles: ['clerk'], message: 'News' };
const copy = (field) => ({ field });

const MISTAKES = [
  [{ on: 'dispach', notify }, '/on', /Unknown event of order "dispach".*dispatch/],
  [{ on: { schedule: '0 25 * * *' }, notify }, '/on/schedule', /cron expression/],
  [{ on: { schedule: '* * * * * *' }, notify }, '/on/schedule', /five parts/],
  [{}, '', /does nothing/],
  [{ changed: ['name'], notify }, '/changed', /Add "update"/],
  [{ when: { totl: 1 }, notify }, '/when/totl', /total/],
  [{ notify: { message: 'News' } }, '/notify', /Nobody would be told/],
  [{ notify: { ...notify, roles: ['clark'] } }, '/notify/roles/0', /clerk/],
  [{ notify: { ...notify, to: ['customerId'] } }, '/notify/to/0', /ref to an account/],
  [{ notify: { ...notify, message: '{nmae}' } }, '/notify/message', /"name"/],
  [{ notify: { ...notify, message: '{lines.quantity}' } }, '/notify/message', /several values/],
  [{ webhook: { to: 'sms', reveal: ['name'] } }, '/webhook/reveal', /not masked/],
  [{ webhook: { to: 'sms', reveal: ['courierId.totpSecret'] } }, '/webhook/reveal', /secret/],
  [{ set: { state: 'dispatched' } }, '/set/state', /Only a transition/],
  [{ set: { total: 1 } }, '/set/total', /computed/],
  [{ set: { margin: 'much' } }, '/set/margin', /does not fit/],
  [{ set: { 'lines.quantity': 1 } }, '/set/lines.quantity', /forEach/],
  [{ set: { customerId: copy('id') } }, '/set/customerId/field', /a ref to order, but .* a ref to customer/],
  [{ set: { remark: copy('customerId.phone') } }, '/set/remark/field', /is masked/],
  [{ forEach: 'lines', set: { quantity: copy('orderId.margin') } }, '/set/quantity/field', /visibleTo/],
  [{ clear: ['name'] }, '/clear/0', /required/],
  [{ forEach: 'customerId', set: { name: 'x' } }, '/forEach', /type many/],
  [{ forEach: 'lines', notify }, '/forEach', /repeats/],
  [{ where: { name: 'x' }, notify }, '/where', /use "when"/],
  [{ create: { entity: 'handOver', values: {} } }, '/create/values', /needs "crateId"/],
];

test('each mistake is reported at its place, with its fix', () => {
  const automations = Object.fromEntries(
    MISTAKES.map(([spec], index) => [`a${index}`, { on: 'create', ...spec }]),
  );
  expect(problemsWith({ order: { automations } })).toEqual(
    MISTAKES.map(([, pointer, message], index) => ({
      severity: 'error',
      file: 'entities/order.json',
      pointer: `/automations/a${index}${pointer}`,
      message: expect.stringMatching(message),
    })),
  );
});

test("a webhook's address cannot be written into a schema", () => {
  const automations = { call: { on: 'create', webhook: { to: 'https://example.test' } } };
  expect(problemsWith({ crate: { automations } })[0]).toMatchObject({
    severity: 'error',
    pointer: '/automations/call/webhook/to',
  });
});

test('rows that would create each other for ever are refused', () => {
  const creating = (entity) => ({
    automations: { next: { on: 'create', create: { entity, values: { name: 'x' } } } },
  });
  expect(
    map(
      problemsWith({ crate: creating('customer'), customer: creating('crate'), order: creating('crate') }),
      'message',
    ),
  ).toEqual([
    expect.stringContaining('An endless loop: customer.next > crate.next > customer.next.'),
    expect.stringContaining('An endless loop: crate.next > customer.next > crate.next.'),
  ]);
});

test('a notice about rows that no page lists is a warning', () => {
  expect(problemsWith({ handOver: { automations: { tell: { on: 'create', notify } } } })).toMatchObject([
    {
      severity: 'warning',
      pointer: '/automations/tell/notify',
      message: expect.stringContaining('No page lists'),
    },
  ]);
});
