/** A new entity's field, from a word such as `load:decimal=载重`. */
import { startCase, upperFirst } from 'lodash-es';
import { dayOf } from '../../engine/schema/calendar.ts';
import type { JsonObject } from '../../engine/schema/json.ts';
import { SetupError } from '../../engine/server/errors.ts';
import { cycleValues, readSampleValues, SAMPLE_ROWS } from './sample-rows.ts';
import { commaList, type Files, lookUp, type ScaffoldRequest } from './scaffold.ts';

export interface EntityPart {
  fields: Record<string, JsonObject>;
  files?: Files;
  /** A column of the sample rows. */
  samples?: Record<string, string[]>;
}

interface FieldArgument {
  name: string;
  title: string;
  type: string;
  /** An enum's dictionary or values, or a ref's entity. */
  of?: string;
}

type FieldBuilder = (word: FieldArgument, request: ScaffoldRequest) => EntityPart;

function plain(sample: (row: number, word: FieldArgument) => string): FieldBuilder {
  return (word) => {
    const { name, title, type, of } = word;
    if (of) throw new SetupError(`"${name}" is of type ${type}, which takes no ":${of}".`);
    return {
      fields: { [name]: { title, type } },
      samples: { [name]: SAMPLE_ROWS.map((row) => sample(row, word)) },
    };
  };
}

const monthsAgo = (months: number): string => dayOf(new Date(Date.now() - months * 31 * 86_400_000));

const enumeration: FieldBuilder = ({ name, title, type, of = '' }, { name: entity, schemas }) => {
  const values = commaList(of) ?? [];
  if (values.length === 0)
    throw new SetupError(`Give the values, as in ${name}:enum:small,large, or the name of a dictionary.`);
  if (values.length === 1) return { fields: { [name]: { title, type, dictionary: of } } };
  const dictionary = entity + upperFirst(name);
  if (schemas.layersOf(undefined).some((layer) => layer.kind === 'dictionary' && layer.name === dictionary))
    throw new SetupError(`The dictionary ${dictionary} exists. Use it with ${name}:enum:${dictionary}.`);
  const items = Object.fromEntries(values.map((value) => [value, { title: startCase(value) }]));
  return {
    fields: { [name]: { title, type, dictionary } },
    files: { [`dictionaries/${dictionary}.json`]: { items } },
    samples: { [name]: cycleValues(values.map((value) => startCase(value))) },
  };
};

const ref: FieldBuilder = ({ name, title, type, of }, { catalog, modules }) => {
  const stem = name.replace(/Id$/, '');
  const target = lookUp(catalog.entities, of ?? stem, 'entity');
  const fields: EntityPart['fields'] = { [name]: { title, type, entity: target.name } };
  const labels = readSampleValues(modules, target.name, target.label.name);
  // A sample names its target by the label, so a label that several rows have would be refused.
  const distinct = labels.filter((label) => labels.indexOf(label) === labels.lastIndexOf(label));
  return {
    fields: { ...fields, [`${stem}Name`]: { title, from: `${name}.${target.label.name}` } },
    ...(distinct.length > 0 && { samples: { [name]: cycleValues(distinct) } }),
  };
};

const FIELD_BUILDERS = new Map<string, FieldBuilder>(
  Object.entries({
    text: plain((row, { name }) => `${startCase(name)} ${row}`),
    code: plain((row, { name }) => `${name.charAt(0).toUpperCase()}00${row}`),
    integer: plain((row) => String(row * 10)),
    decimal: plain((row) => String(row * 12.5)),
    boolean: plain((row) => (row % 2 ? 'true' : 'false')),
    month: plain((row) => monthsAgo(row).slice(0, 7)),
    day: plain(monthsAgo),
    instant: plain((row) => `${monthsAgo(row)} 08:30`),
    enum: enumeration,
    ref,
  }),
);

export function parseField(word: string, request: ScaffoldRequest): EntityPart {
  const [, name, type = 'text', of, title] =
    /^([a-z][A-Za-z0-9]{0,23})(?::(\w+))?(?::([^:=]+))?(?:=(.+))?$/.exec(word) ?? [];
  if (!name)
    throw new SetupError(
      `Write a field as name, name:type or name:type=Title, with a short name in camelCase; "${word}" is not.`,
    );
  const given = {
    name,
    type,
    of,
    title: title ?? startCase(type === 'ref' ? name.replace(/Id$/, '') : name),
  };
  return lookUp(FIELD_BUILDERS, type, 'type')(given, request);
}
