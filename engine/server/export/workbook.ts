/** Writes .xlsx as a stream, so that memory stays flat however many rows there are. */
import { once } from 'node:events';
import { PassThrough, type Readable } from 'node:stream';
import { map, memoize, range, round } from 'lodash-es';
import { ZipFile } from 'yazl';
import { sheetNameOf } from '../../schema/view/export-sheet.ts';
import type { Cell } from '../../schema/field-types/field-type.ts';

/** A number with a display format. */
interface Figure {
  number: number;
  decimals: number;
  isPercent: boolean;
}

export type SheetRow = (Cell | Figure)[];

export interface SheetToWrite {
  name: string;
  /** `isText` makes a spreadsheet keep what is typed into the column exactly as typed. */
  columns: { title: string; width: number; isText?: boolean }[];
  batches: AsyncIterable<SheetRow[]> | SheetRow[][];
}

/** Excel's limit, including the header. */
const SHEET_ROWS = 1_048_576;
/**
 * A longer string would be allocated outside the young generation, and stay in memory until a full garbage collection.
 */
const CHUNK_LENGTH = 50_000;
const COMPRESSION = 3;
const SHEET_END = '</sheetData></worksheet>';
const PIXELS_PER_CHARACTER = 7;
const SCHEMAS = 'http://schemas.openxmlformats.org';
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const RELATIONSHIPS = `${SCHEMAS}/officeDocument/2006/relationships`;
const DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
const STYLE = { plain: 0, header: 1, text: 2, date: 3, figures: 4 };
const FIGURE_FORMATS = range(7).flatMap((decimals) => ['', '%'].map((sign) => (0).toFixed(decimals) + sign));
const FIRST_OWN_FORMAT = 164;
const formatXml = (number: number, font = 0): string =>
  `<xf numFmtId="${number}" fontId="${font}" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1"/>`;
/** The cell formats are in the order of STYLE. Of the built-in number formats, 49 is text and 14 is a date. */
const STYLES = `<styleSheet ${MAIN}>
<numFmts>${FIGURE_FORMATS.map((code, index) => `<numFmt numFmtId="${FIRST_OWN_FORMAT + index}" formatCode="${code}"/>`).join('')}</numFmts>
<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border/></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs>${formatXml(0)}${formatXml(49, 1)}${formatXml(49)}${formatXml(14)}${FIGURE_FORMATS.map((_, index) => formatXml(FIRST_OWN_FORMAT + index)).join('')}</cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>`;

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/**
 * XML cannot hold control characters, so .xlsx writes them as _x001B_. Text that already looks like that is escaped
 * too.
 */
function escape(text: string): string {
  return text.replace(
    /[&<>"]|_(?=x[\da-f]{4}_)|[^\P{Cc}\t\n]|[\ufffe\uffff]/giu,
    (character) =>
      ENTITIES[character] ?? `_x${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`,
  );
}

/** Most text needs no escaping and has no spaces to preserve, and testing for that is much faster than escaping. */
function textXml(text: string): string {
  return /[^!#-%'-;=?-^`-~\u4e00-\u9fff]/.test(text)
    ? `<t xml:space="preserve">${escape(text)}</t>`
    : `<t>${text}</t>`;
}

export function columnName(index: number): string {
  return (index >= 26 ? columnName(Math.floor(index / 26) - 1) : '') + String.fromCharCode(65 + (index % 26));
}

/**
 * V8 caches the text of a number in a template, outside the young generation. Over a million rows, that garbage would
 * add some 60 MB before it is collected.
 */
const numberText = (number: number): string => JSON.stringify(number);

/** A spreadsheet's dates are days since the end of 1899. */
function serialOf(date: string): number {
  return (Date.parse(date.length > 10 ? `${date}Z` : date) - Date.parse('1899-12-30')) / 86_400_000;
}

/**
 * The part of a cell's XML after its reference. Text is always an inline string, so it is never evaluated as a formula.
 */
function cellXml(cell: Cell | Figure, style: number): string {
  if (typeof cell === 'string') return ` s="${style}" t="inlineStr"><is>${textXml(cell)}</is></c>`;
  if (typeof cell === 'number') return `><v>${numberText(cell)}</v></c>`;
  if ('error' in cell) return ` t="e"><v>${escape(cell.error)}</v></c>`;
  if ('date' in cell) return ` s="${STYLE.date}"><v>${serialOf(cell.date)}</v></c>`;
  const { number, decimals, isPercent } = cell;
  return ` s="${STYLE.figures + decimals * 2 + Number(isPercent)}"><v>${numberText(isPercent ? round(number / 100, 8) : number)}</v></c>`;
}

const cellStart = memoize((index: number) => `<c r="${columnName(index)}`);

function rowXml(cells: SheetRow, number: number, style: number): string {
  const rowReference = `${numberText(number)}"`;
  let xml = `<row r="${rowReference}>`;
  cells.forEach((cell, index) => {
    if (cell !== '') xml += cellStart(index) + rowReference + cellXml(cell, style);
  });
  return `${xml}</row>`;
}

function headXml(columns: SheetToWrite['columns']): string {
  const widths = columns.map(({ width, isText }, index) => {
    const size = Math.ceil(width / PIXELS_PER_CHARACTER);
    return `<col min="${index + 1}" max="${index + 1}" width="${size}" customWidth="1" style="${isText ? STYLE.text : STYLE.plain}"/>`;
  });
  const frozenHeader = '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>';
  return `${DECLARATION}<worksheet ${MAIN}><sheetViews><sheetView workbookViewId="0">${frozenHeader}</sheetView></sheetViews><cols>${widths.join('')}</cols><sheetData>${rowXml(map(columns, 'title'), 1, STYLE.header)}`;
}

/** Yields the sheets' XML in chunks. The first chunk of each sheet carries the sheet's name. */
async function* sheetChunks(
  sheets: SheetToWrite[],
  sheetRows: number,
): AsyncIterable<{ xml: string; starts?: string }> {
  for (const { name, columns, batches } of sheets) {
    let [part, number] = [1, 1];
    yield { xml: headXml(columns), starts: name };
    for await (const rows of batches) {
      let xml = '';
      for (const cells of rows) {
        if (number === sheetRows) {
          yield { xml: xml + SHEET_END };
          yield { xml: headXml(columns), starts: sheetNameOf(name, ` (${++part})`) };
          [xml, number] = ['', 1];
        }
        xml += rowXml(cells, ++number, STYLE.text);
        if (xml.length < CHUNK_LENGTH) continue;
        yield { xml };
        xml = '';
      }
      yield { xml };
    }
    yield { xml: SHEET_END };
  }
}

function packageParts(names: string[]): Record<string, string> {
  const each = (xml: (number: number, name: string) => string): string =>
    names.map((name, index) => xml(index + 1, name)).join('');
  const part = (name: string, type: string): string =>
    `<Override PartName="/xl/${name}.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${type}+xml"/>`;
  const link = (id: string, type: string, target: string): string =>
    `<Relationship Id="${id}" Type="${RELATIONSHIPS}/${type}" Target="${target}"/>`;
  const links = (xml: string): string =>
    `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${xml}</Relationships>`;
  const sheetList = each(
    (number, name) => `<sheet name="${escape(name)}" sheetId="${number}" r:id="sheet${number}"/>`,
  );
  return {
    '[Content_Types].xml': `<Types xmlns="${SCHEMAS}/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
${part('workbook', 'sheet.main')}${part('styles', 'styles')}${each((number) => part(`worksheets/sheet${number}`, 'worksheet'))}</Types>`,
    '_rels/.rels': links(link('book', 'officeDocument', 'xl/workbook.xml')),
    'xl/workbook.xml': `<workbook ${MAIN} xmlns:r="${RELATIONSHIPS}"><sheets>${sheetList}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': links(
      each((number) => link(`sheet${number}`, 'worksheet', `worksheets/sheet${number}.xml`)) +
        link('styles', 'styles', 'styles.xml'),
    ),
    'xl/styles.xml': STYLES,
  };
}

/** The parts that list the sheets are written last, when the number of sheets is known. */
async function writeZip(
  zip: ZipFile,
  chunks: ReturnType<typeof sheetChunks>,
  signal: AbortSignal,
): Promise<void> {
  const names: string[] = [];
  let sheet = new PassThrough();
  for await (const { xml, starts } of chunks) {
    if (starts !== undefined) {
      sheet.end();
      sheet = new PassThrough();
      zip.addReadStream(sheet, `xl/worksheets/sheet${names.push(starts)}.xml`, {
        compressionLevel: COMPRESSION,
      });
    }
    if (!sheet.write(xml)) await once(sheet, 'drain', { signal });
  }
  sheet.end();
  for (const [name, xml] of Object.entries(packageParts(names)))
    zip.addBuffer(Buffer.from(DECLARATION + xml), name);
  zip.end();
}

/** Rows that do not fit on their sheet continue on another, under the same header. */
export function writeWorkbook(sheets: SheetToWrite[], sheetRows = SHEET_ROWS): Readable {
  const [zip, closed] = [new ZipFile(), new AbortController()];
  const output = (zip.outputStream as Readable).on('close', () => closed.abort());
  writeZip(zip, sheetChunks(sheets, sheetRows), closed.signal).catch((error: Error) => output.destroy(error));
  return output;
}
