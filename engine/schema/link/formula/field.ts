/** A field with `formula`: the type of its value, and who may see it. */
import { compact } from 'lodash-es';
import { MAX_SCALE } from '../../decimal-text.ts';
import { BOOLEAN_OPTIONS } from '../../field-types/choice.ts';
import { isLongNumber, MAX_DIGITS } from '../../field-types/number.ts';
import { type Formula, nodesIn, pathsInFormula } from '../../formula.ts';
import type { SourceLocation } from '../../load/source-location.ts';
import type { Entity, Field, Path } from '../../model.ts';
import type { FieldSpec } from '../../spec.generated.ts';
import type { ValueKind } from '../../value-kind.ts';
import type { Linker } from '../linker.ts';
import { restrictionsOf } from '../restrictions.ts';
import { dotted } from './aggregate.ts';
import { expectOption, optionsOf, outcomesOf } from './choices.ts';
import { formulaTypeOf, linkFormula } from './formula.ts';
import { TYPE_WORDS } from './operation.ts';
import { atCharacter } from './parse.ts';

/** These say how a value is stored or entered, or compute it in another way. */
const INCOMPATIBLE_KEYS = [
  ...['from', 'cases', 'count', 'latest', 'between', 'entity', 'match'],
  ...['required', 'default', 'unique', 'index', 'stamp', 'min', 'max'],
] as (keyof FieldSpec)[];

type KindSpec = Pick<FieldSpec, 'type' | 'scale' | 'money' | 'digits'>;

function numberKind(formula: Formula, spec: KindSpec): ValueKind {
  const isLong = pathsInFormula(formula).some((path) => isLongNumber(path.at(-1) as Field));
  const digits = spec.digits ?? (isLong ? MAX_DIGITS : undefined);
  const natural = spec.money ? 2 : Math.min(formula.scale, MAX_SCALE);
  const scale = spec.type === 'integer' ? 0 : (spec.scale ?? natural);
  if (scale === 0 && spec.type !== 'decimal' && !digits) return { type: 'integer' };
  return { type: 'decimal', scale, ...(digits && { digits }), ...(spec.money && { figure: 'fixed' }) };
}

/** How a formula's value is typed and shown. A `type` in `spec` must agree with what the formula gives. */
export function formulaKind(formula: Formula, spec: KindSpec, location: SourceLocation): ValueKind {
  const { type } = formula;
  if (type === 'ref' || type === 'file' || type === 'empty')
    location.fail(
      `A formula gives a number, a text, a date or a condition, but this is ${TYPE_WORDS[type]}.`,
    );
  const options = optionsOf(formula);
  if (options && !spec.type) return { type: 'enum', options };
  if (spec.type && (formulaTypeOf({ type: spec.type }) !== type || ['flags', 'enum'].includes(spec.type)))
    location.fail(`The formula gives ${TYPE_WORDS[type]}, not the type ${spec.type}. Remove "type".`);
  if (type === 'number') return numberKind(formula, spec);
  return type === 'boolean' ? { type, options: BOOLEAN_OPTIONS } : { type: spec.type ?? type };
}

function enumKind(linker: Linker, formula: Formula, dictionary: string, location: SourceLocation): ValueKind {
  const kind: ValueKind = { type: 'enum', options: linker.options(dictionary, location.at('dictionary')) };
  const at = location.at('formula');
  for (const outcome of outcomesOf(formula)) expectOption(outcome, kind.options ?? [], at);
  if (formulaTypeOf(kind) !== formula.type)
    at.fail(`The values of "${dictionary}" are not ${formula.type}s.`);
  return kind;
}

/** A formula can move any character into the part that a mask shows, so its value is masked whole. */
function maskOf(paths: Path[], { personal }: FieldSpec): Field['personal'] {
  const masks = compact(paths.map((path) => path.at(-1)?.personal));
  if (masks.length === 0) return personal;
  return [...masks, personal].includes('secret') ? 'secret' : 'whole';
}

function checkPublic(formula: Formula, location: SourceLocation): void {
  for (const node of nodesIn(formula)) {
    const path = node.kind === 'field' ? node.path : [];
    if (path.length > 0 && !path.at(-1)?.public)
      atCharacter(location, node.index).fail(
        `The field is public, but "${dotted(path)}" is not. Make that public too, or remove "public".`,
      );
  }
}

/** What the formula decides of its field. The field's own keys can hide it further, but never show it to more callers. */
export function linkFormulaField(
  linker: Linker,
  entity: Entity,
  spec: FieldSpec,
  location: SourceLocation,
): ValueKind & Pick<Field, 'origin' | 'visibleTo' | 'personal'> {
  const incompatible = INCOMPATIBLE_KEYS.find((key) => spec[key] !== undefined);
  if (incompatible)
    location.at(incompatible).fail(`A field with "formula" has no "${incompatible}". Remove one of them.`);
  const at = location.at('formula');
  const formula = linkFormula(spec.formula ?? '', at, (name, here) => linker.path(entity, name, here));
  const paths = pathsInFormula(formula);
  if (spec.public) checkPublic(formula, at);
  const own = { ...entity.id, visibleTo: spec.visibleTo };
  return {
    ...(spec.dictionary
      ? enumKind(linker, formula, spec.dictionary, location)
      : formulaKind(formula, spec, at)),
    visibleTo: restrictionsOf(linker, [...paths, [own]]).visibleTo,
    personal: maskOf(paths, spec),
    origin: { kind: 'formula', formula },
  };
}
