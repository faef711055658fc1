import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mask } from '../../../engine/schema/access.ts';
import { publicCaller } from '../../../engine/schema/caller.ts';
import { looksMasked } from '../../../engine/schema/masks.ts';
import { withheldWhere } from '../../../engine/schema/withheld.ts';
import { combinePlugins } from '../../../engine/web/app/combine-plugins.ts';
import { schemasWith } from '../../support/schemas.ts';
import { createRegistry } from '../../../engine/server/plugin-registry.ts';

const text = (more = {}) => ({ title: 'Text', type: 'text', ...more });
const from = (...paths) => ({ title: 'Read', from: paths.length > 1 ? paths : paths[0] });
const note = schemasWith({
  'entities/note.json': {
    title: 'Note',
    table: 'local_note',
    scope: { public: 'all' },
    withheld: { draft: { when: { open: 'draft' }, fields: ['hidden'] } },
    fields: {
      open: text(),
      hidden: text(),
      ofInstitutions: text({ visibleTo: ['inspection'] }),
      ofAuditors: text({ visibleTo: ['auditor', 'station'] }),
      address: text({ personal: 'address' }),
      phone: text({ personal: 'phone' }),
      secret: text({ personal: 'secret' }),
      cylinderId: { title: 'Cylinder', type: 'ref', entity: 'cylinder', visibleTo: ['station'] },
      second: from('open', 'ofInstitutions'),
      both: from('ofInstitutions', 'ofAuditors'),
      throughRef: from('cylinderId.barcode'),
      masked: from('open', 'address'),
      mixed: from('address', 'phone'),
      withSecret: from('phone', 'secret'),
      withHidden: from('open', 'hidden'),
      owner: from('cylinderId.stationName'),
    },
  },
})
  .catalog()
  .entities.get('note');

test.each([
  ['second', { visibleTo: ['inspection'] }],
  ['both', { visibleTo: ['auditor'] }],
  ['throughRef', { visibleTo: ['station'] }],
  ['masked', { personal: 'address' }],
  ['mixed', { personal: 'name' }],
  ['withSecret', { personal: 'secret' }],
])('the field %s is as restricted as all that it is read from', (name, restrictions) => {
  expect(note.fields.get(name)).toMatchObject(restrictions);
});

test('a field that is read from a withheld one is withheld', () => {
  const isWithheld = (name) => withheldWhere(note, publicCaller, note.fields.get(name)) !== undefined;
  expect(['withHidden', 'owner', 'throughRef'].map(isWithheld)).toEqual([true, true, false]);
});

test('a mask is recognised with any text typed around it', () => {
  const kinds = fc.constantFrom('name', 'phone', 'identity', 'address', 'secret');
  fc.assert(
    fc.property(kinds, fc.string(), fc.string(), fc.string(), (personal, value, before, after) =>
      looksMasked(before + mask(value, personal) + after, { type: 'text', personal }),
    ),
    { seed: 1 },
  );
});

test('two plugins cannot have a part of one name', () => {
  for (const kind of ['saveRules', 'issuers', 'effects', 'checks', 'identityRules', 'stores', 'jobs'])
    expect(() => createRegistry([{ [kind]: { same: {} } }, { [kind]: { same: {} } }])).toThrow(
      `"same" among their ${kind}`,
    );
  expect(() => createRegistry([{ screens: ['same'] }, { screens: ['same'] }])).toThrow('"same"');
  expect(() => combinePlugins([{ screens: { same: 1 } }, { screens: { same: 2 } }])).toThrow('"same"');
  expect(() => combinePlugins([{ routes: [{ path: '/Same' }] }, { routes: [{ path: '/same' }] }])).toThrow(
    '"/same"',
  );
});
