import { map } from 'lodash-es';
import { allOf, inService } from '../conditions.ts';
import type { Site } from '../load/site.ts';
import type { Entity, Example, Field, Input, Write } from '../model.ts';
import type { ExampleSpec, WriteSpec } from '../spec.generated.ts';
import { linkStoredField } from './field.ts';
import type { Linker } from './linker.ts';
import { linkValue } from './literal.ts';
import { linkWhere } from './where.ts';

function linkExample(linker: Linker, entity: Entity, field: Field, spec: ExampleSpec, site: Site): Example {
  if (typeof spec !== 'object') return { value: linkValue(spec, field, site) };
  if (!spec.entity) {
    if (spec.where) site.at('where').fail('"where" chooses among the rows of an entity. Add "entity".');
    return { field: linkStoredField(linker, entity, spec.field, site.at('field')) };
  }
  const other = linker.entity(spec.entity, site.at('entity'));
  const where = linkWhere(linker, other, spec.where, site.at('where'));
  return {
    field: linker.field(other, spec.field, site.at('field')),
    among: { entity: other, where: allOf(inService({ retired: linker.retired(other) }), where) },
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
  site: Site,
): Write['examples'] {
  for (const name of Object.keys(examples))
    site.at('examples', name).dispensable((at) => at.expect(name, map(inputs, 'field.name'), 'input'));
  const linked: Write['examples'] = {};
  for (const { field } of inputs) {
    const { name } = field;
    const spec = examples[name] ?? field.example;
    if (spec === undefined) continue;
    const ofField = linker.documentOf(entity)?.site.at('fields', name, 'example');
    const at = name in examples || !ofField ? site.at('examples', name) : ofField;
    const example = at.dispensable((here) => linkExample(linker, entity, field, spec, here));
    if (example) linked[name] = example;
  }
  return linked;
}
