import fc from 'fast-check';
import { map } from 'lodash-es';
import { expect, test } from 'vitest';
import { linkTextTemplate } from '../../../engine/schema/link/text-template.ts';
import { SourceLocation, tryLink } from '../../../engine/schema/load/source-location.ts';
import { createTranslator } from '../../../engine/schema/messages.ts';
import { fillTemplate } from '../../../engine/schema/view/fill-template.ts';
import { CORE_ONLY } from '../../support/branch-schemas.ts';
import { loadSchemas } from '../../support/registry.ts';

const schemas = loadSchemas({ project: CORE_ONLY });
const account = schemas.catalog().entities.get('account');
const t = createTranslator();

function link(text) {
  const problems = [];
  const location = new SourceLocation(problems, []);
  return {
    template: tryLink(() => linkTextTemplate(schemas.pageContext().linker, account, text, location)),
    problems,
  };
}

const NAMES = ['userName', 'roleId.roleName'];
const PIECES = [
  ...NAMES,
  ...NAMES.map((name) => `{${name}}`),
  '{',
  '}',
  '.',
  '$&',
  '${1}',
  '"',
  "';--",
  'constructor',
  '__proto__',
  '\n',
];
const texts = fc.array(fc.constantFrom(...PIECES), { maxLength: 8 }).map((pieces) => pieces.join(''));

test('a text is refused, or reads declared fields and nothing else', () => {
  fc.assert(
    fc.property(texts, (text) => {
      const { template, problems } = link(text);
      if (template) expect(NAMES).toEqual(expect.arrayContaining(map(template.fields, 'name')));
      else expect(problems).toHaveLength(1);
    }),
    { seed: 18, numRuns: 500, examples: [['{constructor}'], ['{__proto__}'], ['{roleId..roleName}']] },
  );
});

test('a value is put in as it is, whatever it holds', () => {
  const { template } = link('<{userName}|{roleId.roleName}>');
  fc.assert(
    fc.property(texts, texts, (userName, role) => {
      expect(fillTemplate(template, { userName, 'roleId.roleName': role }, t)).toBe(`<${userName}|${role}>`);
    }),
    { seed: 18 },
  );
});

test('a million braces that never close are read in one pass', () => {
  const text = '{a'.repeat(500_000) + 'a'.repeat(500_000);
  expect(fillTemplate(link(text).template, {}, t)).toBe(text);
});
