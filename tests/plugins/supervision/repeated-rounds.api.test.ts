/** Every round of a case stays readable, and every mistake can be undone. */
import { readFileSync } from 'node:fs';
import { countBy, find, map, range } from 'lodash-es';
import { describe, expect, test } from 'vitest';
import { useCity } from '../../support/city.ts';
import { day, PDF, PICTURE, useOffice } from '../../support/workflows.ts';

const city = useCity();
const office = useOffice(city);
const { done, refused, waiting } = office;
const [COMPLAINTS, PROBLEMS, CHECKS, DEPOSITS, PROJECTS, TASKS, SELF, ANNUAL, FEEDBACK] = [
  'Complaints',
  'ProblemRecord',
  'CheckInfo',
  'Deposit',
  'SuperviseProjects',
  'SuperviseTasks',
  'SelfInspection',
  'AnnualAudit',
  'Feedback',
].map((name) => `Regulatory/${name}`);
const WARNINGS = 'DataAnalysis/AiWarning';

let serial = 0;
const add = async (login, page, form, action = 'add') => (await done(login, page, action, form)).id;
const stepsOf = async (login, entity, Id) =>
  (await city.get(login, `/api/detail/${entity}/steps`, { Id })).list;
const said = (steps) => steps.map(({ deed, details }) => [deed, ...map(details, 'value')].join(' '));
const statusesOf = async (replies) => countBy(await Promise.all(replies), (reply) => reply.slice(0, 3));

/** An accepted complaint about a cylinder of that station's. */
async function complaint(login = 'station') {
  const { barcode } = await office.cylinder({}, login);
  await city.sql('update complaint set network = null');
  const body = new URLSearchParams({ cylinderBarcode: barcode, kind: 'damage', content: '漏气' });
  await city.call(null, '/complaint', { method: 'POST', redirect: 'manual', body });
  const row = await city.row('city', COMPLAINTS, { cylinderBarcode: barcode });
  await done('city', COMPLAINTS, 'accept', { id: row.id });
  return row;
}

/** A check of S0001 that has been given an order. */
async function orderedCheck() {
  const checklistId = await add('city', 'Regulatory/InspectionConfig', {
    name: `表${++serial}`,
    lines: '甲',
  });
  const id = await add('city', CHECKS, { stationId: 1, checklistId });
  await done('city', CHECKS, 'record', { id, items: [{ name: '甲', value: '不符合' }] });
  await done('city', CHECKS, 'order', { id, deadline: day(5), requirement: '改' });
  return id;
}

async function task() {
  const projectId = await add('city', PROJECTS, {
    name: `项目${++serial}`,
    content: '查',
    deadline: day(20),
  });
  return {
    projectId,
    id: await add('city', PROJECTS, { projectId, stationId: 1, deadline: day(5) }, 'assign'),
  };
}

describe('a complaint', () => {
  test('keeps a report and its photo through a second assignment, and from the next station', async () => {
    const { id } = await complaint();
    await done('city', COMPLAINTS, 'assign', { id, dueDay: day(2), instruction: '上门' });
    await done('station', COMPLAINTS, 'report', { id, report: '已换瓶', photos: [await office.document()] });
    await done('city', COMPLAINTS, 'assign', { id, handlerId: 2, dueDay: day(3), instruction: '再查' });
    const steps = await stepsOf('district', 'complaint', id);
    expect(map(steps, 'deed')).toEqual(['受理', '交办', '反馈', '交办']);
    expect(said(steps)[2]).toBe('反馈 已换瓶');
    expect(
      await city.get('district', '/api/detail/complaint/steps', { Id: id, FileRow: steps[2].id }),
    ).toEqual(readFileSync(PICTURE));
    const seen = await stepsOf('station2', 'complaint', id);
    expect(seen).toMatchObject([{ deed: '交办', replaced: null, replacedDocuments: null }]);
    expect(
      (await city.call('station2', `/api/detail/complaint/steps?Id=${id}&FileRow=${steps[2].id}`)).status,
    ).toBe(404);
  });

  test('goes up, and to another district, but not to where nobody reads it', async () => {
    const [{ id }, other] = [await complaint(), await complaint()];
    const { inputs } = await city.get('district', `/api/forms/${COMPLAINTS}/forward`, { Id: id });
    expect(JSON.stringify(await city.get('district', inputs[0].dropdown.url))).toMatch(/110100.*110108/);
    await done('district', COMPLAINTS, 'assign', { id, dueDay: day(2) });
    expect(await refused('district', COMPLAINTS, 'forward', { id, divisionCode: '999999' })).toMatch(/^4/);
    await done('district', COMPLAINTS, 'forward', { id, divisionCode: '110108', stepReason: '事发地在海淀' });
    for (const login of ['district', 'station'])
      expect(await city.row(login, COMPLAINTS, { id })).toBeUndefined();
    expect(await city.row('city', COMPLAINTS, { id })).toMatchObject({ state: 'filed', handlerName: null });
    expect((await stepsOf('city', 'complaint', id)).at(-1)).toMatchObject({
      details: [{ value: '海淀区' }, { value: '事发地在海淀' }],
      replaced: [{ name: '管辖地区', value: '朝阳区' }],
    });
    const before = await waiting('district', COMPLAINTS);
    await done('district', COMPLAINTS, 'forward', { id: other.id, divisionCode: '110100' });
    expect(await waiting('district', COMPLAINTS)).toBe(before - 1);
  });

  test('is reopened after a wrong answer', async () => {
    const { id } = await complaint();
    await done('district', COMPLAINTS, 'answer', { id, answer: '答错了' });
    await done('district', COMPLAINTS, 'reopen', { id, stepReason: '看错投诉' });
    await done('district', COMPLAINTS, 'answer', { id, answer: '已处理' });
    expect(said(await stepsOf('district', 'complaint', id))).toEqual([
      '受理',
      '答复 答错了',
      '重新办理 看错投诉',
      '答复 已处理',
    ]);
  });
});

test('a form names the row that a ref starts with, or says that it is out of reach', async () => {
  const form = (stationId) => city.get('district', `/api/forms/${COMPLAINTS}/file`, { stationId });
  const [{ name }] = await city.sql('select name from station where id = 1');
  expect(await form(1)).toMatchObject({ values: { stationId: 1 }, notes: [] });
  expect((await form(1)).inputs[0].current).toEqual({ value: '1', label: name });
  const foreign = await form(2);
  expect([foreign.values.stationId, foreign.inputs[0].current]).toEqual([undefined, undefined]);
  expect(foreign.notes[0]).toMatch('充装单位不在您的权限范围内');

  const { id } = await complaint();
  await done('city', COMPLAINTS, 'assign', { id, handlerId: 2, dueDay: day(1) });
  const { inputs } = await city.get('district', `/api/forms/${COMPLAINTS}/assign`, { Id: id });
  expect(inputs[0].current.label).toBe((await city.row('district', COMPLAINTS, { id })).handlerName);
});

describe('a record gives one problem', () => {
  const sources = {
    [COMPLAINTS]: async () => ({ sourceNo: (await complaint()).complaintNo }),
    [CHECKS]: async () => ({
      sourceNo: (await city.row('city', CHECKS, { id: await orderedCheck() })).checkNo,
    }),
    [ANNUAL]: async () => {
      await add('station', ANNUAL, {
        year: 2020,
        staffCount: 1,
        certifiedCount: 1,
        accidentCount: 0,
        summary: '无',
      });
      expect(await refused('city', ANNUAL, 'file', { stationId: 1, title: '错', sourceNo: '去年' })).toMatch(
        /^409/,
      );
      return {};
    },
  };

  test.each(Object.keys(sources))('on %s, also at once, until that is cancelled', async (page) => {
    const form = { stationId: 1, title: `问题${++serial}`, ...(await sources[page]()) };
    const file = () => refused('city', page, 'file', form);
    expect(await statusesOf(range(4).map(file))).toEqual({ 200: 1, 409: 3 });
    const { id } = await city.row('city', PROBLEMS, { title: form.title });
    await done('city', PROBLEMS, 'cancel', { id, reviewOpinion: '写错了' });
    expect(await file()).toMatch(/^200/);
    expect(
      await refused('city', PROBLEMS, 'restore', { id, deadline: day(3), reviewOpinion: '没错' }),
    ).toMatch(/^409.*已登记过/);
  });
});

test('a problem that is typed in twice is recorded once while it is open', async () => {
  const record = (more = {}) =>
    refused('city', PROBLEMS, 'add', { stationId: 1, title: '通道堵塞', ...more });
  expect(await statusesOf([record(), record()])).toEqual({ 200: 1, 409: 1 });
  expect(await record({ description: '另一条通道' })).toMatch(/^200/);
});

test('a warning whose problem is cancelled waits again, and keeps each decision', async () => {
  const { id, warningNo } = await city.row('city', WARNINGS, { state: 'open' });
  await done('city', WARNINGS, 'dismiss', { id, opinion: '调试' });
  await done('city', WARNINGS, 'reopen', { id, stepReason: '又有线索' });
  expect(await city.get('city', '/api/detail/warning', { Id: id })).toMatchObject({
    opinion: null,
    hasSteps: true,
  });
  const before = await waiting('city', WARNINGS);
  await done('city', WARNINGS, 'file', { id });
  expect(await refused('city', WARNINGS, 'dismiss', { id, opinion: '算了' })).toMatch(/^409.*撤销该问题/);
  const problem = await city.row('city', PROBLEMS, { sourceNo: warningNo });
  await done('city', PROBLEMS, 'cancel', { id: problem.id, reviewOpinion: '误转' });
  expect(await waiting('city', WARNINGS)).toBe(before);
  expect(await statusesOf(range(2).map(() => refused('city', WARNINGS, 'file', { id })))).toEqual({
    200: 1,
    409: 1,
  });
  expect(said(await stepsOf('city', 'warning', id))).toEqual([
    '排除 调试',
    '重新核实 又有线索',
    '转为问题',
    '转为问题',
  ]);
});

describe('a deadline', () => {
  test.each([
    [CHECKS, orderedCheck, 'report', { remedy: '改了' }, { deadline: day(5) }, { state: 2 }],
    [TASKS, async () => (await task()).id, 'reply', { reply: '改了' }, {}, { standing: 'returned' }],
  ])(
    'on %s is only extended to later, beside the reason for a return',
    async (page, make, reply, form, more, state) => {
      const id = await make();
      await done('station', page, reply, { id, ...form });
      await done('city', page, 'return', { id, opinion: '缺照片', ...more });
      for (const days of [4, 5])
        expect(
          await refused('city', page, 'extend', { id, deadline: day(days), extendReason: '缓' }),
        ).toMatch(/^409.*原来的期限/);
      await done('city', page, 'extend', { id, deadline: day(19), opinion: '停业' });
      expect(await city.row('station', page, { id })).toMatchObject({
        ...state,
        opinion: '缺照片',
        extendReason: '停业',
      });
      await done('city', page, 'correctDeadline', { id, deadline: day(9), stepReason: '多写了十天' });
      expect(await city.row('station', page, { id })).toMatchObject({ ...state, deadline: day(9) });
    },
  );

  test('that has passed is counted for the regulator until it is extended', async () => {
    const [problem, { id }] = [await add('city', PROBLEMS, { stationId: 1, title: '逾期' }), await task()];
    const counts = () =>
      Promise.all([waiting('city', PROBLEMS), waiting('district', PROBLEMS), waiting('city', TASKS)]);
    const before = await counts();
    await city.sql('update problem set deadline = $2 where id = $1', problem, day(-1));
    await city.sql('update supervise_task set deadline = $2 where id = $1', id, day(-1));
    expect(await counts()).toEqual(before.map((count) => count + 1));
    await done('city', PROBLEMS, 'extend', { id: problem, deadline: day(1), extendReason: '缓' });
    await done('city', TASKS, 'extend', { id, deadline: day(1), extendReason: '缓' });
    expect(await counts()).toEqual(before);
  });
});

test('a problem keeps the words and photos that an edit replaces, and is reopened once closed', async () => {
  const id = await add('city', PROBLEMS, { stationId: 1, title: '原话', photos: [await office.document()] });
  await done('city', PROBLEMS, 'edit', { id, title: '新话', photos: null });
  await done('city', PROBLEMS, 'edit', { id, title: '再改' });
  const [first, second] = await stepsOf('station', 'problem', id);
  expect([first.replaced, second.replaced]).toEqual([[{ name: '问题概述', value: '原话' }], null]);
  expect(
    await city.get('station', '/api/detail/problem/steps', {
      Id: id,
      FileRow: first.id,
      FileColumn: 'replacedDocuments',
    }),
  ).toEqual(readFileSync(PICTURE));
  await done('station', PROBLEMS, 'rectify', { id, remedy: '改了' });
  await done('district', PROBLEMS, 'close', { id });
  await done('district', PROBLEMS, 'reopen', { id, deadline: day(3), reviewOpinion: '销错了' });
  expect(await city.row('station', PROBLEMS, { id })).toMatchObject({
    state: 'rectifying',
    reviewOpinion: '销错了',
  });
});

describe('a check', () => {
  test('is voided also when overdue, can be found, takes no step while void, and is restored', async () => {
    const id = await orderedCheck();
    await city.sql('update supervision_check set deadline = $2 where id = $1', id, day(-1));
    const before = await waiting('station', CHECKS);
    await done('city', CHECKS, 'void', { id, voidReason: '查错单位' });
    expect(await city.row('station', CHECKS, { id }, { State: -1 })).toMatchObject({
      voidReason: '查错单位',
      rectification: null,
      rowActions: [],
    });
    expect(await waiting('station', CHECKS)).toBe(before - 1);
    expect(await refused('station', CHECKS, 'report', { id, remedy: '改' })).toMatch(/^409/);
    await done('city', CHECKS, 'restore', { id, stepReason: '没查错' });
    expect(said(await stepsOf('station', 'supervisionCheck', id)).slice(2)).toEqual([
      '作废 查错单位',
      '恢复 没查错',
    ]);
  });

  test('that was wrongly accepted, or wrongly ordered, goes back', async () => {
    const id = await orderedCheck();
    await done('station', CHECKS, 'report', {
      id,
      remedy: '改了',
      remedyDocuments: [await office.document(PDF)],
    });
    await done('district', CHECKS, 'accept', { id });
    await done('district', CHECKS, 'reopen', { id, deadline: day(2), opinion: '验错了' });
    expect((await city.row('station', CHECKS, { id })).rectification).toBe('open');
    await done('city', CHECKS, 'recheck', { id, stepReason: '结果录错' });
    expect(await city.row('station', CHECKS, { id })).toMatchObject({ state: 0, deadline: null });
    expect((await stepsOf('station', 'supervisionCheck', id))[2].documents).toHaveLength(1);
  });
});

test('a task and its project are reopened, and the progress follows', async () => {
  const { id, projectId } = await task();
  await done('station', TASKS, 'reply', { id, reply: '已办' });
  await done('city', TASKS, 'accept', { id });
  await done('city', PROJECTS, 'close', { id: projectId, conclusion: '完' });
  await done('city', PROJECTS, 'reopen', { id: projectId, stepReason: '验错了' });
  await done('city', TASKS, 'reopen', { id, deadline: day(6), opinion: '重办' });
  expect(await city.row('city', PROJECTS, { id: projectId })).toMatchObject({
    standing: 'open',
    progress: 0,
  });
  expect(said(await stepsOf('city', 'superviseProject', projectId))).toEqual(['办结 完', '重新办理 验错了']);
});

test('a self-inspection is corrected by its station, and sent back by the regulator', async () => {
  const { id } = await city.row('station', SELF, { standing: 'due' });
  const { items } = await city.get('station', '/api/detail/selfInspection', { Id: id });
  const answered = (value) => items.map(({ name }, index) => ({ name, value: index ? '符合' : value }));
  await done('station', SELF, 'submit', { id, items: answered('符合') });
  const correction = { id, items: answered('不符合'), stepReason: '点错' };
  expect(await refused('station', SELF, 'correct', correction)).toMatch('处理措施');
  await done('station', SELF, 'correct', { ...correction, remedy: '已换' });
  await city.sql('update self_inspection set period_start = $2, period_end = $2 where id = $1', id, day(-60));
  const before = await waiting('station', SELF);
  await done('district', SELF, 'return', { id, returnReason: '照片呢' });
  expect(await waiting('station', SELF)).toBe(before + 1);
  expect(map(await stepsOf('district', 'selfInspection', id), 'deed')).toEqual(['填报', '更正', '退回重报']);
});

test('feedback keeps each answer, and is restored once deleted', async () => {
  const { id } = await city.post('station', '/api/samr/App/AddFeedBack', { content: '建议' });
  for (const answer of ['甲', '乙']) await done('district', FEEDBACK, 'answer', { id, answer });
  await done('district', FEEDBACK, 'delete', { id });
  await done('district', 'Regulatory/DeletedFeedback', 'restore', { id, stepReason: '误删' });
  expect(said(await stepsOf('district', 'feedback', id))).toEqual([
    '答复 甲',
    '答复 乙',
    '删除',
    '恢复 误删',
  ]);
});

describe('a deposit', () => {
  const take = () =>
    add('station', DEPOSITS, { receiptNo: `R${++serial}`, customerName: '客户', amount: 100 });
  const reverse = (id, refundNo = undefined) =>
    refused('station', DEPOSITS, 'reverseRefund', { id, refundNo, stepReason: '退错了' });

  test('has a wrong refund reversed by another entry, once', async () => {
    const id = await take();
    for (const refundAmount of [0.1, 0.2, 99.7])
      await done('station', DEPOSITS, 'refund', { id, refundAmount });
    expect(await refused('station', DEPOSITS, 'reverseRefund', { id })).toMatch(/^400.*原因/);
    expect(await statusesOf(range(3).map(() => reverse(id, 2)))).toEqual({ 200: 1, 409: 2 });
    for (const refundNo of [4, 9]) expect(await reverse(id, refundNo)).toMatch(/^409/);
    expect(await reverse(id)).toMatch(/^200/);
    const { list } = await city.get('bank', '/api/detail/deposit/refunds', { Id: id });
    expect(list.slice(3)).toMatchObject([
      { ordinalNum: 4, amount: -0.2, reversedNo: 2, balance: 0.2 },
      { ordinalNum: 5, amount: -99.7, reversedNo: 3, balance: 99.9 },
    ]);
    expect(await city.row('bank', DEPOSITS, { id })).toMatchObject({ refunded: 0.1, refundAmount: 0.1 });
  });

  test('stays disputed through a refund, a reversal and an edit', async () => {
    const id = await take();
    await done('bank', DEPOSITS, 'dispute', { id, bankBalance: 0, note: '未缴存' });
    await done('station', DEPOSITS, 'refund', { id, refundAmount: 0.01 });
    await reverse(id);
    await done('station', DEPOSITS, 'edit', { id, customerName: '另一位' });
    expect(await city.row('bank', DEPOSITS, { id })).toMatchObject({ state: 'disputed', note: '未缴存' });
    const steps = await stepsOf('bank', 'deposit', id);
    expect(find(steps, { deed: '冲正退款' }).details.at(-1).value).toBe('退错了');
    expect(JSON.stringify(steps)).not.toMatch(/客户|另一位/);
  });
});
