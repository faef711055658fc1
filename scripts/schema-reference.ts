import { castArray, uniq } from 'lodash-es';
import { format, resolveConfig } from 'prettier';
import { editorSettings, FILE_PATTERNS } from '../app/scaffold/editor-settings.ts';
import { mergedMetaSchemas } from '../engine/schema/load/meta-schemas.ts';

export const SCHEMA_REFERENCE_FILE = 'docs/framework/schema-reference.md';

/** The subset of JSON Schema that the meta-schemas use. */
interface Meta {
  $ref?: string;
  description?: string;
  type?: string | string[];
  enum?: unknown[];
  items?: Meta;
  properties?: Record<string, Meta>;
  additionalProperties?: Meta | boolean;
  required?: string[];
  definitions?: Record<string, Meta>;
  pattern?: string;
  minimum?: number;
  maximum?: number;
  minItems?: number;
  maxItems?: number;
}

const metas: Record<string, Meta> = mergedMetaSchemas;

const code = (text: string): string => `\`${text}\``;
const link = (name: string): string => `[${name}](#${name.replaceAll('.', '').toLowerCase()})`;
const prose = (text: string): string => text.replace(/[*<]/g, '\\$&');
const table = (header: string[], rows: string[][]): string =>
  [header, header.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`)
    .join('\n');

/** The generated types already need a definition's name to be unique across the files. */
const definitions = new Map(Object.values(metas).flatMap((meta) => Object.entries(meta.definitions ?? {})));
const nameOf = ($ref: string): string => $ref.replace(/.*\//, '');
const resolved = (meta: Meta): Meta => ({ ...(meta.$ref && definitions.get(nameOf(meta.$ref))), ...meta });

/** What a value may be. An object with keys of its own is a link to its section, which is called `name`. */
function valueOf(meta: Meta, name: string): string {
  if (meta.$ref) return valueOf(definitions.get(nameOf(meta.$ref)) ?? {}, nameOf(meta.$ref));
  if (meta.properties) return link(name);
  if (meta.enum) return meta.enum.map((each) => code(JSON.stringify(each))).join(', ');
  const { items = {}, additionalProperties: entry, pattern, minimum, maximum, minItems, maxItems } = meta;
  const forms = castArray(meta.type ?? 'any').map((type) => {
    if (type === 'array')
      return `list of ${maxItems && minItems === maxItems ? `${maxItems} × ` : ''}${valueOf(items, name)}`;
    if (type === 'object' && typeof entry === 'object') return `{ name: ${valueOf(entry, name)} }`;
    if (pattern) return `${type} matching ${code(pattern)}`;
    if (minimum !== undefined) return `${type} from ${minimum}${maximum ? ` to ${maximum}` : ''}`;
    return type;
  });
  return uniq(forms).join(' or ');
}

/** An object's keys, followed by the objects that are declared inside it. */
function section(heading: string, name: string, meta: Meta): string[] {
  const keys = Object.entries(meta.properties ?? {}).filter(([key]) => key !== '$schema');
  const rows = keys.map(([key, value]) => {
    const { description } = resolved(value);
    if (!description) throw new Error(`${name}.${key} has no description. Add one in schemas/meta/.`);
    const label = meta.required?.includes(key) ? `${code(key)} (required)` : code(key);
    return [label, valueOf(value, `${name}.${key}`), prose(description)];
  });
  return [
    `${heading} ${name}`,
    prose(meta.description ?? ''),
    rows.length > 0 ? table(['Key', 'Value', 'Meaning'], rows) : '',
    ...keys.flatMap(([key, value]) => objectIn(`${name}.${key}`, value)),
  ];
}

/** The section of the object that a value is, or holds under each name or in a list. */
function objectIn(name: string, meta: Meta): string[] {
  if (meta.properties) return section('###', name, meta);
  const inner = meta.items ?? meta.additionalProperties;
  return typeof inner === 'object' ? objectIn(name, inner) : [];
}

const definedIn = ({ definitions = {} }: Meta): string[] =>
  Object.entries(definitions).flatMap(([name, meta]) => objectIn(name, meta));

const INTRODUCTION = `<!-- Generated from schemas/meta/ by \`npm run generate\`. Do not edit. -->

# Schema reference

Every key of every file in \`schemas/\`, in a \`--schemas\` folder, and under \`regions/<code>/\` in either. [Pages](pages.md), [Reports](reports.md) and [Entities](entities.md) show how they are used together.

${table(
  ['Files', 'Keys', 'Meta-schema'],
  Object.entries(FILE_PATTERNS).map(([name, places]) => [
    places.map(code).join(', '),
    link(name),
    code(`schemas/meta/${name}.json`),
  ]),
)}

\`{ name: X }\` is an object whose keys you choose, each with an X. A required key must be there once the [layers](layers.md) are merged: a patch may leave it out. In a patch, \`null\` removes an entry.

## Completion in an editor

Any file may name its meta-schema under \`$schema\`, by a path from the file. The editor then completes keys and values, explains them and marks mistakes. Qiping itself ignores the key. With the package installed beside the folder \`custom\`, \`custom/pages/Group/Page.json\` begins:

\`\`\`json
{
  "$schema": "../../../node_modules/qiping/schemas/meta/page.json",
  "kind": "list"
}
\`\`\`

In VS Code, this \`.vscode/settings.json\` beside \`node_modules\` does the same for all files at once:

\`\`\`json
${JSON.stringify(editorSettings)}
\`\`\`

An editor sees one file at a time. Unknown names and missing keys are found by \`qiping check\`.`;

/** The manual of the meta-schemas: a chapter for each, and a table for each kind of object. */
export async function schemaReference(): Promise<string> {
  const chapters = Object.keys(FILE_PATTERNS).flatMap((name) => {
    const meta = metas[name] ?? {};
    return [...section('##', name, meta), ...definedIn(meta)];
  });
  const text = [INTRODUCTION, ...chapters, '## Shared objects', ...definedIn(mergedMetaSchemas.common)];
  return format(text.join('\n\n'), { ...(await resolveConfig(SCHEMA_REFERENCE_FILE)), parser: 'markdown' });
}
