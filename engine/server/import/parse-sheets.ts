/** Parses a file's bytes into cells. It runs only in the child process of sheet-process.ts. */
import chardet from 'chardet';
import { fileTypeFromBuffer } from 'file-type';
import iconv from 'iconv-lite';
import { baseLanguage, type Language } from '../../schema/languages.ts';
import { RequestError } from '../errors.ts';
import { parseText } from './parse-text.ts';
import { notASpreadsheet, savedAsWebPage, type Sheet } from './sheet.ts';

const ZIPPED = ['xlsx', 'xlsm', 'xltx', 'xltm', 'ods', 'zip'];
const EXCEL_97 = 'cfb';

const SAMPLE_BYTES = 2 ** 16;

/** Programs save these kinds of text under the name .xls. */
const MARKUP = /^<[!?a-z]/i;
const XML_WORKBOOK = /<((\w+:)?Workbook|office:document)[\s>]/;
const WEB_ARCHIVE = /^content-type: *multipart\/related/im;

/**
 * The encodings that a text file may have. Most text in another code page is also valid GBK, so GBK is tried only for
 * users who write Chinese. Left to choose among all, chardet takes some GBK for Korean.
 */
const encodingsFor = (language: Language): RegExp =>
  baseLanguage(language) === 'zh' ? /^(UTF-|GB)/ : /^UTF-/;

/** Each parser is loaded on demand, since loading them all takes longer than parsing most text files. */
async function parseContent(bytes: Buffer, language: Language): Promise<Sheet[]> {
  const { ext = '' } = (await fileTypeFromBuffer(bytes)) ?? {};
  if (ZIPPED.includes(ext) || ext === EXCEL_97) {
    const parts = ext === EXCEL_97 ? undefined : await (await import('./unzip.ts')).unzipXmlParts(bytes);
    return (await import('./parse-workbook.ts')).parseWorkbook(bytes, parts);
  }
  const encoding = chardet
    .analyse(bytes.subarray(0, SAMPLE_BYTES))
    .find(({ name }) => encodingsFor(language).test(name));
  const text = iconv.decode(bytes, encoding?.name ?? 'utf8').trimEnd();
  const start = text.slice(0, SAMPLE_BYTES).trimStart();
  if (WEB_ARCHIVE.test(start)) throw savedAsWebPage();
  if (!MARKUP.test(start)) return [parseText(text)];
  if (XML_WORKBOOK.test(start)) return (await import('./parse-workbook.ts')).parseWorkbook(text.trimStart());
  return [(await import('./parse-html.ts')).parseHtml(text)];
}

export function parseSheets(bytes: Buffer, language: Language): Promise<Sheet[]> {
  return parseContent(bytes, language).catch((error: unknown) => {
    throw error instanceof RequestError ? error : notASpreadsheet();
  });
}
