/** An entity's `validate` rules, and the rules that its fields' `requiredWhen` stand for. */
import { allOf, fieldsIn, pathsReadBy, pathsTestedBy } from '../conditions.ts';
import { isMany, isSingleValued } from '../fields.ts';
import { validationMessage } from '../field-types/form-schema.ts';
import type { SourceLocation } from '../load/source-location.ts';
import type { Condition, Entity, Field, Path, ValidationRule } from '../model.ts';
import type { EntitySpec } from '../spec.generated.ts';
import { linkStoredField } from './field.ts';
import type { Linker } from './linker.ts';
import { linkTextTemplate } from './text-template.ts';
import { linkWhere } from './where.ts';

const hasValue = (path: Path): Condition => ({ kind: 'not', of: { kind: 'isNull', path } });

/**
 * Matches the rows for which SQL would find the condition true, or false. A comparison with an empty value is neither,
 * whereas `not` in a list's condition matches every row that its operand does not.
 */
export function evaluatesTo(truth: boolean, condition: Condition): Condition {
  switch (condition.kind) {
    case 'all':
    case 'any':
      return {
        kind: (condition.kind === 'all') === truth ? 'all' : 'any',
        of: condition.of.map((each) => evaluatesTo(truth, each)),
      };
    case 'not':
      return evaluatesTo(!truth, condition.of);
    default: {
      if (truth) return condition;
      const compared = condition.kind === 'isNull' ? [] : pathsTestedBy(condition);
      return allOf(
        { kind: 'not', of: condition },
        ...compared.filter((path) => path.every(isSingleValued)).map(hasValue),
      );
    }
  }
}

function readsMany(field: Field): boolean {
  return isMany(field) || pathsReadBy(field).flat().some(readsMany);
}

function createRule(rule: Omit<ValidationRule, 'brokenWhen' | 'isDeferred'>): ValidationRule {
  const brokenWhen = allOf(rule.when, evaluatesTo(false, rule.require));
  return { ...rule, brokenWhen, isDeferred: pathsTestedBy(brokenWhen).flat().some(readsMany) };
}

/** A message is filled in from the unmasked draft, so it may show only what every writer of the row may see. */
function checkPlaceholders(
  { message, isDeferred }: ValidationRule,
  entity: Entity,
  location: SourceLocation,
): void {
  const withheld = entity.withheld.flatMap(({ fields = [] }) => fields);
  for (const field of message.fields) {
    const { name, origin, personal, visibleTo } = field;
    if (isDeferred)
      location.fail(`The message of a rule that reads a many shows no values. Remove {${name}}.`);
    if (origin.kind !== 'column' || personal || visibleTo || withheld.includes(field))
      location.fail(`A message shows only stored fields that are hidden from nobody. Remove {${name}}.`);
  }
}

function linkRequiredWhen(
  linker: Linker,
  entity: Entity,
  spec: EntitySpec,
  location: SourceLocation,
): ValidationRule[] {
  return location
    .each(spec.fields, ({ required, requiredWhen }, name, fieldLocation) => {
      if (!requiredWhen) return [];
      const at = fieldLocation.at('requiredWhen');
      if (required) at.fail(`"${name}" is always required. Remove "required" or "requiredWhen".`);
      const field = linkStoredField(linker, entity, name, at);
      return createRule({
        name,
        when: linkWhere(linker, entity, requiredWhen, at),
        require: hasValue([field]),
        field,
        message: { text: validationMessage('required').text, fields: [] },
        severity: 'error',
        isRequiredWhen: true,
      });
    })
    .flat();
}

export function linkValidations(
  linker: Linker,
  entity: Entity,
  spec: EntitySpec,
  location: SourceLocation,
): ValidationRule[] {
  const declared = location.at('validate').each(spec.validate, (ruleSpec, name, at) => {
    const require = linkWhere(linker, entity, ruleSpec.require, at.at('require'));
    const [
      first = at.at('require').fail('It tests no field. Give a condition such as { "amount": { "gt": 0 } }.'),
    ] = fieldsIn(require);
    const rule = createRule({
      name,
      when: linkWhere(linker, entity, ruleSpec.when, at.at('when')),
      require,
      field: ruleSpec.field ? linker.field(entity, ruleSpec.field, at.at('field')) : first,
      message: linkTextTemplate(linker, entity, ruleSpec.message, at.at('message')),
      severity: ruleSpec.severity ?? 'error',
    });
    if (rule.isDeferred && rule.severity === 'warning')
      at.at('severity').fail('A rule that reads a many is checked too late to warn. Remove "severity".');
    checkPlaceholders(rule, entity, at.at('message'));
    return rule;
  });
  return [...linkRequiredWhen(linker, entity, spec, location.at('fields')), ...declared];
}
