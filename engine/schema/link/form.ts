import { differenceBy, toLower } from 'lodash-es';
import { isFile, isTypeable } from '../field-types/index.ts';
import { isRequiredInput, isRequiredWithoutDefault } from '../fields.ts';
import type { SourceLocation } from '../load/source-location.ts';
import type { Entity, Field, Input } from '../model.ts';
import type { InputsSpec, WriteSpec } from '../spec.generated.ts';
import { expectDropdown, linkStoredField } from './field.ts';
import type { Linker } from './linker.ts';
import { linkValue } from './literal.ts';
import { editableFields } from '../field-types/editable-fields.ts';

/** Warns about a name in `dependsOn` that is not a filter of the dropdown, because it would have no effect. */
function checkDependsOn(
  linker: Linker,
  { dropdown = '' }: Field,
  dependsOn: string[],
  location: SourceLocation,
): void {
  const [entity = '', name = ''] = dropdown.split('/');
  const filters = Object.keys(linker.documents.find('entity', entity)?.spec.dropdowns?.[name]?.filters ?? {});
  const unknown = dropdown && differenceBy(dependsOn, filters, toLower)[0];
  if (unknown)
    location.report(`The dropdown ${dropdown} has no filter "${unknown}". Add it there.`, 'warning');
}

export function linkInputs(
  linker: Linker,
  entity: Entity,
  specs: InputsSpec | undefined,
  location: SourceLocation,
): Input[] {
  return location.each(specs, (input, name, at) => {
    linker.skipIfRemoved(entity, name, at);
    const field = linkStoredField(linker, entity, name, at);
    if (field.stamp || !(isTypeable(field) || isFile(field) || field.outline || field.answers))
      at.fail(`"${name}" cannot be typed into a form.`);
    expectDropdown(field, at);
    if (input.input !== undefined) at.at('input').expect(input.input, linker.parts.inputs, 'input');
    for (const other of [...Object.keys(input.when ?? {}), ...(input.dependsOn ?? [])])
      at.expect(other, Object.keys(specs ?? {}), 'input');
    if (input.dependsOn) checkDependsOn(linker, field, input.dependsOn, at.at('dependsOn'));
    if (input.when && isRequiredWithoutDefault(field))
      at.at('when').report(
        `No row may lack "${name}", so a new one is refused while this input is hidden. Give the field a default, or make only the input required.`,
        'warning',
      );
    return {
      field,
      also: input.also,
      input: input.input,
      when: input.when,
      dependsOn: input.dependsOn,
      title: linker.text(input.title, at.at('title')) ?? field.title,
      required: input.required ?? isRequiredInput(field),
      default:
        input.default === undefined ? field.default : linkValue(input.default, field, at.at('default')),
    };
  });
}

/** The inputs of an action: a named form of the entity, the action's own `fields`, or else every editable field. */
export function linkActionForm(
  linker: Linker,
  entity: Entity,
  spec: WriteSpec,
  location: SourceLocation,
): Input[] {
  const document = linker.documentOf(entity);
  if (spec.form && spec.fields) location.at('fields').fail('Give "form" or "fields", not both.');
  if (spec.form && document) {
    const { forms = {} } = document.spec;
    const name = location.at('form').expect(spec.form, Object.keys(forms), `form of ${entity.name}`);
    return linker.linkOncePerEntity(forms[name], entity, () =>
      linkInputs(linker, entity, forms[name], document.location.at('forms', name)),
    );
  }
  const derived = spec.set || spec.clear || spec.effect ? [] : editableFields(entity);
  const specs = spec.fields ?? Object.fromEntries(derived.map((field) => [field.name, {}]));
  return linkInputs(linker, entity, specs, location.at('fields'));
}
