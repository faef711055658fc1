/** Completes the web app's index.html with what the browser must know before it runs any code or makes any call. */
import { escape } from 'lodash-es';
import { htmlLanguage, languageName } from '../../schema/languages.ts';
import { type Message, msg } from '../../schema/messages.ts';
import type { Catalog } from '../../schema/model.ts';
import { type LocaleSettings, LOCALE_SETTINGS_ID } from '../../schema/protocol.ts';
import { getTextOrder } from '../../schema/text-order.ts';
import { getTimeZone } from '../../schema/time-zone.ts';
import { translatorFor } from '../../schema/translations.ts';

const OLD_BROWSER = msg(
  '浏览器版本过低，本系统无法正常使用。请改用 Chrome 或 Edge 86、Safari 15（iOS 15）及以上版本；双核浏览器请切换到极速模式。',
);
const NO_SCRIPT = msg('本系统需要启用 JavaScript。');

/** The browser shows these when it cannot load the other translations. */
const STARTUP_TEXTS = [msg('无法连接服务器，请检查网络后重试'), msg('重试')];

function settingsOf(catalog: Catalog): LocaleSettings {
  const languages = catalog.languages.map((tag) => {
    const t = translatorFor(catalog, tag);
    const startupTexts = Object.fromEntries(STARTUP_TEXTS.map(({ text }) => [text, t(text)]));
    return { tag, name: languageName(tag), startupTexts };
  });
  return {
    timeZone: getTimeZone(),
    textOrder: getTextOrder(),
    regionDigits: catalog.region.codes?.digits ?? [],
    languages,
  };
}

export function renderIndexHtml(template: string, catalog: Catalog): string {
  const paragraphs = (message: Message): string =>
    catalog.languages
      .map((tag) => `<p lang="${htmlLanguage(tag)}">${escape(translatorFor(catalog, tag)(message))}</p>`)
      .join('');
  const json = JSON.stringify(settingsOf(catalog)).replaceAll('<', '\\u003c');
  const parts: Record<string, string> = {
    '<html>': `<html lang="${htmlLanguage(catalog.languages[0] ?? '')}">`,
    '<!-- icon -->': `<link rel="icon" href="${escape(catalog.region.icon ?? 'data:,')}" />`,
    '<!-- locale settings -->': `<script type="application/json" id="${LOCALE_SETTINGS_ID}">${json}</script>`,
    '<!-- old browser -->': paragraphs(OLD_BROWSER),
    '<!-- no script -->': paragraphs(NO_SCRIPT),
  };
  return template.replace(new RegExp(Object.keys(parts).join('|'), 'g'), (marker) => parts[marker] ?? marker);
}
