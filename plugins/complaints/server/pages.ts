/** The public pages for complaints: the form, the lookup and a complaint's progress. */
import { escape } from 'lodash-es';
import {
  displayValue,
  type EntityRow,
  type Field,
  getOrThrow,
  kindView,
  type RequestError,
} from 'qiping/plugin';
import {
  buildPhoneUrl,
  type PhoneContext,
  renderLink,
  renderSection,
  renderTag,
  type ScanLinks,
  type Section,
  sendPhonePage,
} from '../../scan/server/index.ts';
import { COMPLAINT_FORM, COMPLAINT_RECEIPT, COMPLAINTS_PAGE } from '../protocol.ts';
import { createNonce } from './receipts.ts';

const STYLE = `
label { display: block; margin: 4px 0 14px; font-weight: 600; } label small { font-weight: 400; color: #5b6573; }
input, select, textarea, button { box-sizing: border-box; display: block; width: 100%; margin-top: 4px; padding: 10px;
  font: 17px system-ui, sans-serif; background: #fff; border: 1px solid #8b94a1; border-radius: 6px; }
button { margin-bottom: 4px; color: #fff; background: #1458b8; border: 0; }
section [role=alert] { margin-bottom: 12px; color: #b3131f; font-weight: 600; } code { font-size: 17px; text-transform: uppercase; user-select: all; }`;

export type Form = Partial<Record<string, string>>;

function getComplaintField({ catalog }: PhoneContext, name: string): Field {
  return getOrThrow(getOrThrow(catalog.entities, 'complaint').fields, name);
}

const renderAlert = (text: string | undefined): string => (text ? `<p role="alert">${escape(text)}</p>` : '');

/** After an error, the form is sent back with everything that the user typed. */
export function sendForm(context: PhoneContext, form: Form, refusal?: RequestError): string {
  const { t } = context;
  const renderField = (
    name: string,
    control: (attributes: string, value: string) => string,
    hint = '',
  ): string => {
    const { title, required, maxLength } = getComplaintField(context, name);
    const attributes = `name="${name}"${required ? ' required' : ''}${maxLength ? ` maxlength="${maxLength}"` : ''}`;
    return `<label>${escape(t(title))} ${renderTag('small', hint)}${control(attributes, escape(form[name]))}</label>`;
  };
  const kinds = [{ value: '', title: '请选择' }, ...(getComplaintField(context, 'kind').options ?? [])].map(
    ({ value, title }) =>
      `<option value="${escape(String(value))}"${value === form.kind ? ' selected' : ''}>${escape(t(title))}</option>`,
  );
  const limit = getComplaintField(context, 'content').maxLength ?? 0;
  const controls = [
    renderField(
      'cylinderBarcode',
      (own, value) => `<input ${own} value="${value}">`,
      t('没有标签的请填“无”'),
    ),
    renderField('kind', (own) => `<select ${own}>${kinds.join('')}</select>`),
    renderField(
      'content',
      (own, value) => `<textarea ${own} rows="6">${value}</textarea>`,
      t('最多 {limit} 字；可能转给充装单位核查', { limit }),
    ),
    renderField(
      'phone',
      (own, value) => `<input ${own} type="tel" value="${value}">`,
      t('可以不填；只有监管人员能看到'),
    ),
  ];
  return sendPhonePage(context, refusal?.status ?? 200, {
    title: t('投诉举报'),
    style: STYLE,
    params: { barcode: form.cylinderBarcode },
    body: `<header>${renderTag('h1', t('投诉举报'))}${renderTag('p', t('正在漏气？先关阀开窗，到室外打 119'))}</header>
<main><section><form method="post" action="${escape(buildPhoneUrl(context, COMPLAINT_FORM))}">${renderAlert(refusal && t(refusal.phrase))}
<input type="hidden" name="nonce" value="${createNonce()}">${controls.join('\n')}${renderTag('button', t('提交'))}</form></section></main>`,
  });
}

/** Sends the form that asks for a receipt code. With `unknown`, it also says that no complaint has that code. */
export function sendLookup(context: PhoneContext, unknown: string | undefined): string {
  const { t, language } = context;
  return sendPhonePage(context, unknown ? 404 : 200, {
    title: t('查询答复'),
    style: STYLE,
    body: `<header>${renderTag('h1', t('查询答复'))}</header>
<main><section><form action="${COMPLAINT_RECEIPT}">${renderAlert(unknown && t('没有这个查询码，请核对后再试'))}
<label>${escape(t('查询码'))}<input name="code" required maxlength="64" autocomplete="off" value="${escape(unknown)}"></label>
<input type="hidden" name="lang" value="${language}">${renderTag('button', t('查询'))}</form></section></main>`,
  });
}

/** The page leaves out the exchange between the regulator and the station, and the phone number. */
export function sendProgress(context: PhoneContext, code: string, complaint: EntityRow): string {
  const { t } = context;
  const formatField = (name: string): string =>
    String(displayValue(complaint[name], kindView(getComplaintField(context, name), t)));
  const facts = (...names: string[]): Section['facts'] =>
    names
      .filter((name) => complaint[name] !== null)
      .map((name) => [t(getComplaintField(context, name).title), formatField(name)]);
  const headline = ['assigned', 'reported'].includes(String(complaint.state))
    ? t('正在办理')
    : formatField('state');
  const sections = [
    {
      title: t('答复'),
      facts: facts('answer', 'answerUnit', 'answerTime'),
      emptyText: t('还没有答复，请过几天再来查看'),
    },
    { title: t('您的投诉'), facts: facts('time', 'cylinderBarcode', 'kind', 'content', 'acceptTime') },
  ];
  return sendPhonePage(context, 200, {
    title: `${t('投诉举报')} ${formatField('complaintNo')}`,
    style: STYLE,
    params: { code },
    body: `<header>${renderTag('h1', headline)}${renderTag('p', t('已收到您的投诉，编号 {number}', { number: formatField('complaintNo') }))}</header>
<main><section>${renderTag('h2', t('查询码'))}${renderTag('code', code)}${renderTag('p', t('请收藏本页或截图保存。查询码是查看答复的唯一凭证，丢失后不能找回'))}</section>
${sections.map(renderSection).join('')}</main>`,
  });
}

export const complaintLinks: ScanLinks = (context, barcode) => {
  const { t, catalog } = context;
  if (catalog.disabled.has(COMPLAINTS_PAGE)) return [];
  return [
    renderLink(buildPhoneUrl(context, COMPLAINT_FORM, { barcode }), t('投诉举报')),
    renderLink(buildPhoneUrl(context, COMPLAINT_RECEIPT), t('查询答复')),
  ];
};
