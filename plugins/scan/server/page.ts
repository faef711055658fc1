import { escape } from 'lodash-es';
import { scanLinks } from './extension-points.ts';
import { type PhoneContext, renderSection, renderTag, sendPhonePage } from './phone-page.ts';
import type { ScanResult } from './scan-result.ts';

const TONE_ICONS = { safe: '✓', caution: '!', unsafe: '✕' };

function renderLinks(context: PhoneContext, barcode: string): string {
  const links = scanLinks.list(context).flatMap((render) => render(context, barcode));
  return links.length > 0 ? `<section>${links.join(' · ')}</section>` : '';
}

export function sendScanResult(
  context: PhoneContext,
  { barcode, tone, headline, reasons, sections }: ScanResult,
): string {
  const { t } = context;
  const advice = tone === 'unsafe' ? [t('请关闭阀门，联系供气单位更换，或拨打 12315')] : [];
  return sendPhonePage(context, sections.length > 0 ? 200 : 404, {
    title: `${headline} ${barcode}`,
    body: `<header class="${tone}"><h1><span aria-hidden="true">${TONE_ICONS[tone]} </span>${escape(headline)}</h1>
${[...reasons, ...advice].map((text) => renderTag('p', text)).join('')}${renderTag('small', `${t('气瓶条码')} ${barcode}`)}</header>
<main>${sections.map(renderSection).join('')}${renderLinks(context, barcode)}</main>`,
    footnote: renderTag('p', t('以上依据登记档案。闻到气味或看到瓶体损伤时，不论结果如何都请停止使用。')),
  });
}
