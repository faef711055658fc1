/** A phone page is one small document with no script, so that it opens on any phone over any connection. */
import { escape, without } from 'lodash-es';
import {
  brandingOf,
  createContext,
  chooseLanguage,
  htmlLanguage,
  type Language,
  languageName,
  type RequestContext,
  type UrlParams,
  withParams,
} from 'qiping/plugin';

const STYLE = `
body { max-width: 34rem; margin: 0 auto; font: 17px/1.5 system-ui, sans-serif; color: #1c2430; background: #f2f4f7; }
header { padding: 28px 20px 24px; color: #fff; background: #0d2f5e; }
.safe { background: #17753a; } .caution { background: #975400; } .unsafe { background: #b3131f; }
h1 { margin: 0 0 8px; font-size: 2rem; line-height: 1.25; }
header p { margin: 4px 0; } header small { display: block; margin-top: 12px; overflow-wrap: anywhere; }
section { margin: 12px; padding: 12px 16px; background: #fff; border-radius: 8px; }
h2 { margin: 0 0 6px; font-size: 1rem; }
dl { display: grid; grid-template-columns: 6em 1fr; gap: 4px 12px; margin: 0; font-size: 16px; }
:lang(en) dl { grid-template-columns: 9em 1fr; }
dt, section p, footer { margin: 0; color: #5b6573; } dd { margin: 0; overflow-wrap: anywhere; white-space: pre-line; }
footer { padding: 8px 20px 28px; font-size: 14px; } a { color: #1458b8; }`;

export interface PhoneContext extends RequestContext {
  language: Language;
}

export interface Section {
  title: string;
  facts: [title: string, text: string][];
  emptyText?: string;
}

/** A Chinese reader's phone may be set to English, so the page is in the default language unless `lang` asks otherwise. */
export function toPhoneContext(context: RequestContext): PhoneContext {
  const language = chooseLanguage(context.catalog.languages, context.params.one('lang'));
  return {
    ...context,
    ...createContext(context.runtime, context.caller, language, context.address),
    language,
  };
}

/** The address of another phone page, in the same language. */
export function buildPhoneUrl(
  { language, catalog }: PhoneContext,
  path: string,
  params: UrlParams = {},
): string {
  return withParams(path, { ...params, lang: language === catalog.languages[0] ? undefined : language });
}

export const renderTag = (name: string, text: string): string => `<${name}>${escape(text)}</${name}>`;
export const renderLink = (address: string, text: string): string =>
  `<a href="${escape(address)}">${escape(text)}</a>`;

export function renderSection({ title, facts, emptyText = '' }: Section): string {
  const lines = facts.map(([name, text]) => renderTag('dt', name) + renderTag('dd', text)).join('');
  return `<section>${renderTag('h2', title)}${lines ? `<dl>${lines}</dl>` : renderTag('p', emptyText)}</section>`;
}

function renderLanguageLinks({ language, catalog }: PhoneContext, params: UrlParams): string {
  return without(catalog.languages, language)
    .map((lang) => ` · ${renderLink(withParams('', { ...params, lang }), languageName(lang))}`)
    .join('');
}

interface PhonePage {
  title: string;
  /** `body` and `footnote` are HTML. The caller must escape any text that a user wrote. */
  body: string;
  footnote?: string;
  style?: string;
  /** The query parameters that the link to the other language must keep. */
  params?: UrlParams;
}

export function sendPhonePage(
  context: PhoneContext,
  status: number,
  { title, body, footnote = '', style = '', params = {} }: PhonePage,
): string {
  const { language, t, runtime, reply } = context;
  const demo = runtime.installation.demo ? ` · ${t('演示数据')}` : '';
  reply.status(status).type('text/html; charset=utf-8');
  return `<!doctype html>
<html lang="${htmlLanguage(language)}"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">
${renderTag('title', title)}<style>${STYLE}${style}</style>
${body}
<footer>${footnote}${escape(t(brandingOf(context).title))}${demo}${renderLanguageLinks(context, params)}</footer></html>`;
}
