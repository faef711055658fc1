/** Writes a resolved document as a .docx file for A4. Lengths are in twentieths of a point, unless they say otherwise. */
import {
  BorderStyle,
  convertMillimetersToTwip as millimetres,
  Document,
  Footer,
  HeadingLevel,
  ImageRun,
  type IParagraphOptions,
  type IParagraphStyleOptions,
  type IRunOptions,
  type ITableCellOptions,
  Packer,
  PageNumber,
  Paragraph,
  Tab,
  Table,
  TableBorders,
  TableCell,
  TableLayoutType,
  TableRow,
  TextRun,
  WidthType,
} from 'docx';
import { chunk, compact, map, sum } from 'lodash-es';
import type { BlockView, DocumentView, EntryView, SignatureView } from '../../schema/view/document-view.ts';
import { pictureSize, type Size } from './pictures.ts';

const PAGE = { width: millimetres(210), height: millimetres(297) };
const MARGIN = millimetres(16);
const TEXT_WIDTH = PAGE.width - 2 * MARGIN;
const HEADINGS = { 1: HeadingLevel.HEADING_1, 2: HeadingLevel.HEADING_2, 3: HeadingLevel.HEADING_3 };
const LINE = { style: BorderStyle.SINGLE, size: 4, color: '000000' };
const SIGNATURES_PER_ROW = 3;

/** In pixels, at 96 to the inch. */
const QR_SIZE = { width: 120, height: 120 };
const SIGNATURE_SIZE = { width: 190, height: 76 };

/** Word cuts off a row that may not break and is taller than a page, so only a row this short is kept whole. */
const SHORT_ROW = { characters: 120, lines: 8 };

type Part = Paragraph | Table;

/** Each text goes in `text`, because among `children` the library would read one such as CURRENT as a page number. */
function runsOf(text: string, style: IRunOptions = {}): TextRun[] {
  return compact(text.split(/([\n\t])/)).map((part) => {
    if (part === '\n') return new TextRun({ break: 1 });
    return new TextRun(part === '\t' ? { children: [new Tab()] } : { ...style, text: part });
  });
}

function paragraph(text: string, options: IParagraphOptions = {}, style?: IRunOptions): Paragraph {
  return new Paragraph({ ...options, children: runsOf(text, style) });
}

function cell(content: Paragraph, options?: Partial<ITableCellOptions>): TableCell {
  return new TableCell({ ...options, children: [content] });
}

function row(texts: string[], children: TableCell[]): TableRow {
  const cantSplit = texts.every(
    (text) => text.length <= SHORT_ROW.characters && text.split('\n').length <= SHORT_ROW.lines,
  );
  return new TableRow({ children, cantSplit });
}

/** The empty paragraph keeps Word from joining the table to one that follows. */
function table(percents: number[], rows: TableRow[], { isRuled = true } = {}): Part[] {
  const columnWidths = percents.map((percent) => Math.round((TEXT_WIDTH * percent) / 100));
  return [
    new Table({
      rows,
      columnWidths,
      width: { size: sum(columnWidths), type: WidthType.DXA },
      alignment: 'right',
      layout: TableLayoutType.FIXED,
      margins: { top: 60, bottom: 60, left: 100, right: 100 },
      borders: isRuled ? undefined : TableBorders.NONE,
    }),
    new Paragraph({ spacing: { line: 140, lineRule: 'exact' } }),
  ];
}

/** A picture from its data URL, as large as fits into the box. */
function picture(url: string, box: Size, name: string): ImageRun {
  const data = Buffer.from(url.slice(url.indexOf(',') + 1), 'base64');
  const { width, height } = pictureSize(data) ?? box;
  const scale = Math.min(box.width / width, box.height / height);
  return new ImageRun({
    type: url.startsWith('data:image/png') ? 'png' : 'jpg',
    data,
    transformation: { width: width * scale, height: height * scale },
    altText: { name, description: name },
  });
}

function fieldsRow(entries: EntryView[]): TableRow {
  const columnSpan = entries.length === 1 ? 3 : 1;
  return row(
    map(entries, 'text'),
    entries.flatMap(({ title, text }) => [
      cell(paragraph(title)),
      cell(paragraph(text || '—'), { columnSpan }),
    ]),
  );
}

function linesTable({ columns, rows }: BlockView & { kind: 'lines' }): Part[] {
  const cells = (texts: string[], style?: IRunOptions): TableCell[] =>
    texts.map((text, index) => cell(paragraph(text, { alignment: columns[index]?.align }, style)));
  const header = new TableRow({
    children: cells(map(columns, 'title'), { bold: true }),
    tableHeader: true,
    cantSplit: true,
  });
  return table(map(columns, 'percent'), [header, ...rows.map((texts) => row(texts, cells(texts)))]);
}

function totalsRow({ title, text }: EntryView): TableRow {
  const cells = [title, text || '—'].map((each) =>
    cell(paragraph(each, { alignment: 'right' }, { bold: true })),
  );
  return row([text], cells);
}

function signatureCell({ title, caption, picture: url }: SignatureView): TableCell {
  const signed = new Paragraph({
    alignment: 'center',
    spacing: { line: millimetres(22), lineRule: 'atLeast' },
    border: { bottom: LINE },
    children: url ? [picture(url, SIGNATURE_SIZE, title)] : [],
  });
  const texts = compact([title, caption]).map((text) => paragraph(text, { alignment: 'center' }));
  return new TableCell({ children: [signed, ...texts], margins: { left: 280, right: 280 } });
}

function signaturesTable(signatures: SignatureView[]): Part[] {
  const percents = signatures.map(() => 100 / Math.max(signatures.length, 2));
  return table(percents, [row(map(signatures, 'caption'), signatures.map(signatureCell))], {
    isRuled: false,
  });
}

function partsOf(block: BlockView): Part[] {
  switch (block.kind) {
    case 'heading':
      return [paragraph(block.text, { heading: HEADINGS[block.level] })];
    case 'text':
      return [paragraph(block.text, { alignment: block.align, spacing: { after: 120 } })];
    case 'fields':
      return table([20, 30, 20, 30], block.rows.map(fieldsRow));
    case 'lines':
      return linesTable(block);
    case 'totals':
      return table([70, 30], block.entries.map(totalsRow), { isRuled: false });
    case 'qr':
      return [
        new Paragraph({ keepNext: true, children: [picture(block.picture, QR_SIZE, block.caption || 'QR')] }),
        paragraph(block.caption, { spacing: { after: 120 } }),
      ];
    case 'signatures':
      return chunk(block.signatures, SIGNATURES_PER_ROW).flatMap(signaturesTable);
  }
}

function headingStyle(points: number, alignment: 'center' | 'left'): Omit<IParagraphStyleOptions, 'id'> {
  return {
    run: { size: points * 2, bold: true, color: '000000' },
    paragraph: { alignment, keepNext: true, spacing: { before: 120, after: 120 } },
  };
}

export function writeWordFile({ title, blocks, warning, issueNote }: DocumentView): Promise<Buffer> {
  const footer = new Paragraph({
    alignment: 'center',
    children: [new TextRun({ size: 16, children: [PageNumber.CURRENT, ' / ', PageNumber.TOTAL_PAGES] })],
  });
  const children = [
    ...(warning ? [paragraph(warning, { alignment: 'center' }, { bold: true, color: 'BE0A19' })] : []),
    ...blocks.flatMap(partsOf),
    ...(issueNote ? [paragraph(issueNote, {}, { size: 16 })] : []),
  ];
  const margin = { top: MARGIN, right: MARGIN, bottom: MARGIN, left: MARGIN, footer: millimetres(8) };
  return Packer.toBuffer(
    new Document({
      title,
      creator: '',
      styles: {
        default: {
          document: {
            run: {
              size: 21,
              font: { ascii: 'Times New Roman', hAnsi: 'Times New Roman', eastAsia: 'SimSun' },
            },
          },
          heading1: headingStyle(20, 'center'),
          heading2: headingStyle(14, 'center'),
          heading3: headingStyle(11, 'left'),
        },
      },
      sections: [
        {
          properties: { page: { size: PAGE, margin } },
          footers: { default: new Footer({ children: [footer] }) },
          children,
        },
      ],
    }),
  );
}
