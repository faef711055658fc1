import type { SourceLocation } from '../load/source-location.ts';
import type { Entity, Field } from '../model.ts';
import { typeOf } from '../field-types/index.ts';
import { COUNTER, DATE_PLACEHOLDERS, formatNumber, MAX_SERIAL_DIGITS, seriesOn } from '../sequence.ts';

/** What `sequence` implies. A field may say otherwise only of `fixed`. */
export function sequenceSettings({ fixed = true }: Field): Partial<Field> {
  return { unique: true, derived: true, fixed };
}

export function checkSequence(field: Field, entity: Entity, location: SourceLocation): void {
  const { sequence: format, type, origin, default: preset, encrypted, issue } = field;
  if (format === undefined) return;
  if ((type !== 'code' && type !== 'text') || origin.kind !== 'column' || !entity.table || encrypted)
    location.fail('Only a code or a text that is stored in a table can be numbered. Give it "type": "code".');
  if (preset !== undefined || issue)
    location.fail('The sequence fills the field. Remove "default" and "issue".');
  if (format.split(COUNTER).length !== 3)
    location.fail('A sequence has one counter, written as zeros in braces: "PO{yyyy}-{0000}".');
  const series = seriesOn('2024-03-15', format);
  const [unknown] = /\{[^{}]*\}|[{}]/.exec(series.prefix + series.suffix) ?? [];
  if (unknown) location.expect(unknown, Object.keys(DATE_PLACEHOLDERS), 'placeholder');
  if (series.digits > MAX_SERIAL_DIGITS) location.fail(`A counter has at most ${MAX_SERIAL_DIGITS} digits.`);
  const first = formatNumber(series, 1);
  if (first.length > Number(typeOf(field).jsonSchema(field).maxLength))
    location.fail(`A number such as ${first} is too long for the field. Raise "maxLength".`);
  const has = (...placeholders: string[]): boolean => placeholders.some((each) => format.includes(each));
  if ((has('{dd}') && !has('{mm}')) || (has('{mm}') && !has('{yyyy}', '{yy}')))
    location.report(
      'The same period comes round again, and its count then goes on. Add the month and the year.',
      'warning',
    );
}
