/** Checks an entity's `validate`, `requiredWhen`, `pattern`, `sequence` and date defaults on a write that is accepted. */
import assert from 'node:assert/strict';
import { intersection, isObject, map, reject } from 'lodash-es';
import { storedFields } from '../../schema/fields.ts';
import { isEmpty, type Json } from '../../schema/json.ts';
import type { Field, ValidationRule } from '../../schema/model.ts';
import { matchesPattern } from '../../schema/pattern.ts';
import { columnsRead } from '../../server/query/tree/columns-read.ts';
import { createContext } from '../../server/runtime.ts';
import { findBreaches, newlyBroken } from '../../server/write/breaches.ts';
import type { Check } from '../page-under-test.ts';
import type { Accepted } from './fill-in.ts';
import { generateValues } from './generate-values.ts';
import { expectRefusal } from './refusal-checks.ts';
import type { SandboxServer } from './sandbox-server.ts';

/** One input of an accepted submission with another value, and the fields that its refusal may name. */
interface Mistake {
  name: string;
  field: Field;
  value: Json;
  blamed: string[];
}

function sentFields({ action, values }: Accepted): Field[] {
  return map(action.inputs, 'field').filter(({ name }) => name in values);
}

function patternMistakes(valid: Accepted): Mistake[] {
  return sentFields(valid).flatMap((field) => {
    const value = ['?', '0', 'x'].find((each) => !matchesPattern(each, field.pattern));
    return value ? { name: `the pattern of ${field.name}`, field, value, blamed: [field.name] } : [];
  });
}

/** Looks among the generated values for one that breaks the rule. A form may have no input that can. */
async function ruleMistakes(
  server: SandboxServer,
  valid: Accepted,
  rule: ValidationRule,
): Promise<Mistake[]> {
  const { action, caller, form, row, after } = valid;
  const required = columnsRead(action.entity, [rule.require]);
  const mistakes = sentFields(valid)
    .filter((field) => required.has(field))
    .flatMap((field) => {
      const view = form?.inputs.find(({ name }) => name === field.name);
      const values = [
        null,
        ...(view && !view.dropdown ? generateValues(field, view, after?.[field.name]) : []),
      ];
      return values.map((value) => ({
        name: `the rule ${rule.name}`,
        field,
        value,
        blamed: [field.name, rule.field.name],
      }));
    });
  if (mistakes.length === 0) return [];
  const [before, ...breaches] = await findBreaches(
    { ...createContext(server.runtime, caller), entity: action.entity },
    [rule],
    [row ?? {}, ...mistakes.map(({ field, value }) => ({ ...after, [field.name]: value }))],
  );
  return mistakes.filter((_, index) => newlyBroken([rule], breaches[index], row && before)[0]).slice(0, 1);
}

function refusalOf(server: SandboxServer, valid: Accepted, { name, field, value, blamed }: Mistake): Check {
  return {
    name: `is refused against ${name}`,
    async run() {
      const values = { ...valid.values, [field.name]: value };
      const { body } = await expectRefusal(server, { ...valid, values }, 400);
      assert.ok(
        intersection(map(body.problems, 'field'), blamed)[0],
        `the refusal does not name ${field.name}`,
      );
    },
  };
}

function filledIn({ action, form, values, after }: Accepted): Check[] {
  const isDated = (field: Field): boolean => isObject(field.default) && 'date' in field.default;
  const fields = storedFields(action.entity).filter((field) => field.sequence ?? isDated(field));
  if (action.kind !== 'create' || fields.length === 0) return [];
  const run = (): Promise<void> => {
    for (const { name, sequence } of fields) {
      if (name in values && !sequence)
        assert.ok(!isEmpty(form?.values[name]), `the form has no default for ${name}`);
      else if (after && name in after) assert.ok(!isEmpty(after[name]), `${name} has not been filled in`);
    }
    return Promise.resolve();
  };
  return [{ name: 'fills in its numbers and default dates', run }];
}

export async function validationChecks(server: SandboxServer, valid: Accepted): Promise<Check[]> {
  const { name, onSave, validations } = valid.action.entity;
  const mistakes = patternMistakes(valid);
  for (const rule of reject(validations, 'isDeferred'))
    if (rule.severity === 'error') mistakes.push(...(await ruleMistakes(server, valid, rule)));
  // A plugin may correct a wrong value before it is checked.
  const hasPlugin = onSave ?? server.runtime.registry.hooks.find(({ entity }) => entity === name);
  return [...filledIn(valid), ...(hasPlugin ? [] : mistakes.map((each) => refusalOf(server, valid, each)))];
}
