import fc from 'fast-check';
import { map, sum } from 'lodash-es';
import { expect, onTestFinished, test } from 'vitest';
import { loadSchemas } from '../../../support/registry.ts';
import { mergePatch } from '../../../../engine/schema/load/merge-patch.ts';
import {
  isBelow,
  isRegionCode,
  lineageOf,
  prefixOf,
  setRegionDigits,
} from '../../../../engine/schema/region-code.ts';
import { BRANCHES, CORE_ONLY } from '../../../support/branch-schemas.ts';

const BRANCH = 'organisations/branch.json';

function schemasOf(files) {
  const drafts = map(files, (json, place) => ({ place, file: place, text: JSON.stringify(json) }));
  return loadSchemas({ project: CORE_ONLY }, drafts);
}
const branchesWith = (patch) => schemasOf(mergePatch(BRANCHES, patch));

test('core passes check alone, with ordinary roles and no organisation', () => {
  const schemas = schemasOf({ 'roles/clerk.json': { title: 'Clerk', pages: { 'Setting/Jobs': true } } });
  expect(schemas.check()).toEqual([]);
  expect(schemas.catalog().roles.get('clerk').kind).toBe('ordinary');
  expect(schemas.catalog().entities.get('account').fields.has('unitName')).toBe(false);
});

test.each([
  [{ [BRANCH]: { entity: 'brnach' } }, `${BRANCH}#/entity`, 'Did you mean "branch"?'],
  [{ [BRANCH]: { entity: null } }, `${BRANCH}#`, '"entity" is missing'],
  [{ [BRANCH]: { tre: true } }, `${BRANCH}#/tre`, 'Did you mean "tree"?'],
  [{ [BRANCH]: { after: 'contracter' } }, `${BRANCH}#/after`, 'Did you mean "contractor"?'],
  [{ [BRANCH]: { field: 'phone' } }, `${BRANCH}#/field`, 'set "field" to another name'],
  [{ [BRANCH]: { tree: null, byRegion: true } }, `${BRANCH}#/byRegion`, 'no regions'],
  [{ 'entities/branch.json': { parent: null } }, `${BRANCH}#/tree`, 'name that ref as its "parent"'],
  [{ 'entities/branch.json': { label: 'isValid' } }, `${BRANCH}#/entity`, 'Set "label" in branch'],
  [
    { 'organisations/shop.json': { title: 'S', entity: 'role' } },
    'organisations/shop.json#/entity',
    'no "table"',
  ],
  [
    { 'organisations/shop.json': { title: 'S', entity: 'firm', field: 'branchId' } },
    'organisations/shop.json#/field',
    'uses the account',
  ],
  [
    { 'organisations/manager.json': { title: 'M', entity: 'firm' } },
    'organisations/manager.json#',
    'Rename this file',
  ],
  [
    { 'entities/lift.json': { scope: { branch: 'firmId' } } },
    'entities/lift.json#/scope/branch',
    'a ref to branch',
  ],
  [
    { 'entities/lift.json': { scope: { ordinary: 'firmId' } } },
    'entities/lift.json#/scope/ordinary',
    'Give it "all"',
  ],
  [{ 'roles/clerk.json': { kind: 'brunch' } }, 'roles/clerk.json#/kind', 'Did you mean "branch"?'],
  [{ 'regions/110000/region.json': { title: 'T' } }, 'regions/110000/region.json#', 'no regions'],
])('%j is reported first at %s', (patch, place, fix) => {
  const [{ severity, file, pointer, message }] = branchesWith(patch).check();
  expect([severity, `${file}#${pointer}`]).toEqual(['error', place]);
  expect(message).toContain(fix);
});

test('a later file changes what an organisation derives', () => {
  const schemas = branchesWith({});
  expect(schemas.check()).toEqual([]);
  const patched = schemasOf({
    ...BRANCHES,
    'entities/account.json': { scope: { branch: null }, fields: { branchId: { title: 'Office' } } },
  });
  expect(patched.check()).toEqual([]);
  const { scope, fields } = patched.catalog().entities.get('account');
  expect([scope.has('branch'), fields.get('branchId').title]).toEqual([false, 'Office']);
});

test("a region's code starts with the prefixes of exactly itself and the regions above it", () => {
  onTestFinished(() => setRegionDigits([2, 2, 2]));
  const levels = fc.array(fc.integer({ min: 1, max: 2 }), { minLength: 1, maxLength: 4 });
  const bits = fc.array(fc.constantFrom('0', '1'), { minLength: 8, maxLength: 8 });
  fc.assert(
    fc.property(levels, bits, bits, (digits, ...texts) => {
      setRegionDigits(digits);
      const [code, other] = texts.map((each) => each.slice(0, sum(digits)).join(''));
      fc.pre([code, other].every((each) => isRegionCode({ digits }, each)));
      expect(code.startsWith(prefixOf(other))).toBe(code === other || isBelow(code, other));
      expect(lineageOf(code).every((above) => isRegionCode({ digits }, above))).toBe(true);
    }),
    { seed: 1, numRuns: 500 },
  );
  setRegionDigits([2, 1, 2]);
  expect(lineageOf('14521')).toEqual(['14000', '14500', '14521']);
  expect(['14521', '14021', '1452'].filter((code) => isRegionCode({ digits: [2, 1, 2] }, code))).toEqual([
    '14521',
  ]);
  const codes = ['110105', '110100', '110000', '110005', '010000', '1101', ''];
  expect(codes.filter((code) => isRegionCode({ digits: [2, 2, 2] }, code))).toEqual(codes.slice(0, 3));
});
