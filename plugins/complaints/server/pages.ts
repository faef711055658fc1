/** The public pages for complaints: the form, the lookup and a complaint's progress. */
import { escape } from 'lodash-es';
import { showValue } from '../../../engine/schema/field-types/index.ts';
import { named } from '../../../engine/schema/fields.ts';
import type { Row } from '../../../engine/schema/json.ts';
import type { Field } from '../../../engine/schema/model.ts';
import { kindView } from '../../../engine/schema/view/value-view.ts';
import type { Refusal } from '../../../engine/server/refusal.ts';
import {
  addressOn,
  type PhoneCall,
  type Section,
  section,
  sendPhonePage,
  tag,
} from '../../scan/server/phone-page.ts';
import { COMPLAINT_FORM, COMPLAINT_RECEIPT } from '../protocol.ts';
import { newNonce } from './receipts.ts';

const STYLE = `
label { display: block; margin: 4px 0 14px; font-weight: 600; } label small { font-weight: 400; color: #5b6573; }
input, select, textarea, button { box-sizing: border-box; display: block; width: 100%; margin-top: 4px; padding: 10px;
  font: 17px system-ui, sans-serif; background: #fff; border: 1px solid #8b94a1; border-radius: 6px; }
button { margin-bottom: 4px; color: #fff; background: #1458b8; border: 0; }
section [role=alert] { margin-bottom: 12px; color: #b3131f; font-weight: 600; } code { font-size: 17px; text-transform: uppercase; user-select: all; }`;

export type Form = Partial<Record<string, string>>;

function fieldOf({ catalog }: PhoneCall, name: string): Field {
  return named(named(catalog.entities, 'complaint').fields, name);
}

const alert = (text: string | undefined): string => (text ? `<p role="alert">${escape(text)}</p>` : '');

/** After an error, the form is sent back with everything that the user typed. */
export function sendForm(call: PhoneCall, form: Form, refusal?: Refusal): string {
  const { t } = call;
  const labelled = (
    name: string,
    control: (attributes: string, value: string) => string,
    hint = '',
  ): string => {
    const { title, required, maxLength } = fieldOf(call, name);
    const attributes = `name="${name}"${required ? ' required' : ''}${maxLength ? ` maxlength="${maxLength}"` : ''}`;
    return `<label>${escape(t(title))} ${tag('small', hint)}${control(attributes, escape(form[name]))}</label>`;
  };
  const kinds = [{ value: '', title: '请选择' }, ...(fieldOf(call, 'kind').options ?? [])].map(
    ({ value, title }) =>
      `<option value="${escape(String(value))}"${value === form.kind ? ' selected' : ''}>${escape(t(title))}</option>`,
  );
  const limit = fieldOf(call, 'content').maxLength ?? 0;
  const controls = [
    labelled('cylinderBarcode', (own, value) => `<input ${own} value="${value}">`, t('没有标签的请填“无”')),
    labelled('kind', (own) => `<select ${own}>${kinds.join('')}</select>`),
    labelled(
      'content',
      (own, value) => `<textarea ${own} rows="6">${value}</textarea>`,
      t('最多 {limit} 字；可能转给充装单位核查', { limit }),
    ),
    labelled(
      'phone',
      (own, value) => `<input ${own} type="tel" value="${value}">`,
      t('可以不填；只有监管人员能看到'),
    ),
  ];
  return sendPhonePage(call, refusal?.status ?? 200, {
    title: t('投诉举报'),
    style: STYLE,
    params: { barcode: form.cylinderBarcode },
    body: `<header>${tag('h1', t('投诉举报'))}${tag('p', t('正在漏气？先关阀开窗，到室外打 119'))}</header>
<main><section><form method="post" action="${escape(addressOn(call, COMPLAINT_FORM))}">${alert(refusal && t(refusal.phrase))}
<input type="hidden" name="nonce" value="${newNonce()}">${controls.join('\n')}${tag('button', t('提交'))}</form></section></main>`,
  });
}

/** Sends the form that asks for a receipt code. With `unknown`, it also says that no complaint has that code. */
export function sendLookup(call: PhoneCall, unknown: string | undefined): string {
  const { t, language } = call;
  return sendPhonePage(call, unknown ? 404 : 200, {
    title: t('查询答复'),
    style: STYLE,
    body: `<header>${tag('h1', t('查询答复'))}</header>
<main><section><form action="${COMPLAINT_RECEIPT}">${alert(unknown && t('没有这个查询码，请核对后再试'))}
<label>${escape(t('查询码'))}<input name="code" required maxlength="64" autocomplete="off" value="${escape(unknown)}"></label>
<input type="hidden" name="lang" value="${language}">${tag('button', t('查询'))}</form></section></main>`,
  });
}

/** The page leaves out the exchange between the regulator and the station, and the phone number. */
export function sendProgress(call: PhoneCall, code: string, complaint: Row): string {
  const { t } = call;
  const shown = (name: string): string =>
    String(showValue(complaint[name], kindView(fieldOf(call, name), t)));
  const facts = (...names: string[]): Section['facts'] =>
    names
      .filter((name) => complaint[name] !== null)
      .map((name) => [t(fieldOf(call, name).title), shown(name)]);
  const headline = ['assigned', 'reported'].includes(String(complaint.state))
    ? t('正在办理')
    : shown('state');
  const sections = [
    {
      title: t('答复'),
      facts: facts('answer', 'answerUnit', 'answerTime'),
      otherwise: t('还没有答复，请过几天再来查看'),
    },
    { title: t('您的投诉'), facts: facts('time', 'cylinderBarcode', 'kind', 'content', 'acceptTime') },
  ];
  return sendPhonePage(call, 200, {
    title: `${t('投诉举报')} ${shown('complaintNo')}`,
    style: STYLE,
    params: { code },
    body: `<header>${tag('h1', headline)}${tag('p', t('已收到您的投诉，编号 {number}', { number: shown('complaintNo') }))}</header>
<main><section>${tag('h2', t('查询码'))}${tag('code', code)}${tag('p', t('请收藏本页或截图保存。查询码是查看答复的唯一凭证，丢失后不能找回'))}</section>
${sections.map(section).join('')}</main>`,
  });
}
