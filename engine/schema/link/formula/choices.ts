/** In a formula an enum is its stored value. These checks keep a misspelt value from going unnoticed. */
import { map } from 'lodash-es';
import type { Formula } from '../../formula.ts';
import type { SourceLocation } from '../../load/source-location.ts';
import type { Option } from '../../value-kind.ts';
import { atCharacter } from './parse.ts';

/** The parts of a formula, other than null, of which one becomes its value. */
export function outcomesOf(formula: Formula): Formula[] {
  if (formula.kind === 'constant' && formula.value === null) return [];
  if (formula.kind !== 'operation' || !['if', 'coalesce'].includes(formula.operation)) return [formula];
  return formula.args.slice(formula.operation === 'if' ? 1 : 0).flatMap(outcomesOf);
}

/** The dictionary of the formula's value, if that is always read from enums with the same one. */
export function optionsOf(formula: Formula): Option[] | undefined {
  const fields = outcomesOf(formula).map((each) => (each.kind === 'field' ? each.path.at(-1) : undefined));
  const options = fields[0]?.options;
  return fields.every((field) => field?.type === 'enum' && field.options === options) ? options : undefined;
}

export function expectOption(formula: Formula, options: Option[], location: SourceLocation): void {
  const at = atCharacter(location, formula.index);
  if (formula.kind === 'constant')
    at.expect(String(formula.value), map(options, 'value').map(String), 'value');
  else if (optionsOf(formula) !== options)
    at.fail('Give a value of the dictionary here, or a field that has it.');
}

/** Checks the two sides of = or <>. */
export function checkComparison(sides: Formula[], location: SourceLocation): void {
  const options = sides.map(optionsOf).find(Boolean);
  for (const side of sides) {
    if (side.kind !== 'constant') continue;
    if (side.value === null || side.value === '')
      atCharacter(location, side.index).fail('Nothing equals an empty value. Write isBlank(value).');
    if (options) expectOption(side, options, location);
  }
}
