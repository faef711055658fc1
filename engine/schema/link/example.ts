import { map } from 'lodash-es';
import { allOf, notRetired } from '../conditions.ts';
import type { SourceLocation } from '../load/source-location.ts';
import type { Entity, Example, Field, Input, WriteAction } from '../model.ts';
import type { ExampleSpec, WriteSpec } from '../spec.generated.ts';
import { linkStoredField } from './field.ts';
import type { Linker } from './linker.ts';
import { linkValue } from './literal.ts';
import { linkWhere } from './where.ts';

function linkExample(
  linker: Linker,
  entity: Entity,
  field: Field,
  spec: ExampleSpec,
  location: SourceLocation,
): Example {
  if (typeof spec !== 'object') return { value: linkValue(spec, field, location) };
  if (!spec.entity) {
    if (spec.where) location.at('where').fail('"where" chooses among the rows of an entity. Add "entity".');
    return { field: linkStoredField(linker, entity, spec.field, location.at('field')) };
  }
  const other = linker.entity(spec.entity, location.at('entity'));
  const where = linkWhere(linker, other, spec.where, location.at('where'));
  return {
    field: linker.field(other, spec.field, location.at('field')),
    among: { entity: other, where: allOf(notRetired({ retired: linker.retired(other) }), where) },
  };
}

/**
 * Links the write's own examples, and the fields' examples for its other inputs. An example that a patch has made
 * invalid is only a warning.
 */
export function linkExamples(
  linker: Linker,
  entity: Entity,
  inputs: Input[],
  { examples = {} }: WriteSpec,
  location: SourceLocation,
): WriteAction['examples'] {
  for (const name of Object.keys(examples))
    location.at('examples', name).optional((at) => at.expect(name, map(inputs, 'field.name'), 'input'));
  const linked: WriteAction['examples'] = {};
  for (const { field } of inputs) {
    const { name } = field;
    const spec = examples[name] ?? field.example;
    if (spec === undefined) continue;
    const ofField = linker.documentOf(entity)?.location.at('fields', name, 'example');
    const at = name in examples || !ofField ? location.at('examples', name) : ofField;
    const example = at.optional((here) => linkExample(linker, entity, field, spec, here));
    if (example) linked[name] = example;
  }
  return linked;
}
