import { merge } from 'lodash-es';
import { expect, test } from 'vitest';
import { modulesOf } from '../../../../app/project.ts';
import { holdsAllGrants } from '../../../../engine/schema/access.ts';
import { Schemas } from '../../../../engine/schema/link/schemas.ts';
import { readSchemaFiles } from '../../../../engine/server/read-schemas.ts';
import { CORE_ONLY } from '../../../support/branch-schemas.ts';
import { builtInRegistry } from '../../../support/registry.ts';
import { REPAIR_FILES } from '../../../support/repair-project.ts';

const core = readSchemaFiles(modulesOf({ project: CORE_ONLY }));

function schemasWith(patches) {
  const files = Object.entries(merge({}, REPAIR_FILES, patches))
    .filter(([file]) => file.startsWith('schemas/'))
    .map(([file, json]) => ({ file, place: file.replace('schemas/', ''), text: JSON.stringify(json) }));
  return new Schemas([...core, ...files], { ...builtInRegistry().names, references: [] });
}

const [TICKET, CUSTOMER] = ['schemas/entities/ticket.json', 'schemas/entities/customer.json'];
const dropdown = (all) => ({ dropdowns: { all } });

test.each([
  [TICKET, { scope: { technican: 'technicianId' } }, '/scope/technican', 'Did you mean "technician"?'],
  [TICKET, { scope: { technician: 'customerId' } }, '/scope/technician', 'must end in a ref to depot'],
  [TICKET, { scope: { technician: 'all' } }, '/scope/technician', 'Remove this entry'],
  [TICKET, { scope: { depot: null } }, '/scope/technician', 'Add "depot" to the scope'],
  [CUSTOMER, dropdown({ search: ['phon'] }), '/dropdowns/all/search/0', 'Did you mean "phone"?'],
  [CUSTOMER, dropdown({ label: 'depotId' }), '/dropdowns/all/label', 'Name a text or a code'],
  // Only list pages log their filters.
  [CUSTOMER, dropdown({ filters: { Phone: {} } }), '/dropdowns/all/filters/Phone', 'Only a list page'],
])('%s with %j is reported at %s', (file, patch, pointer, message) => {
  const errors = schemasWith({ [file]: patch })
    .check()
    .filter(({ severity }) => severity === 'error');
  expect(errors).toMatchObject([{ file, pointer, message: expect.stringContaining(message) }]);
});

test('a narrowed role holds no role that sees more rows, however few its pages', () => {
  const catalog = schemasWith({}).catalog();
  const holds = (role, other) => holdsAllGrants(catalog, { kind: 'depot', role }, catalog.roles.get(other));
  expect([
    holds('technician', 'viewer'),
    holds('technician', 'technician'),
    holds('clerk', 'technician'),
  ]).toEqual([false, true, true]);
});
