/** Checks, self-inspection, yearly returns, projects, deposits, laws and feedback. */
import { countBy, find, map, range, sumBy, uniq } from 'lodash-es';
import { describe, expect, test } from 'vitest';
import { DEMO_LOGINS } from '../../../app/demo/accounts.ts';
import { operatorContext } from '../../../app/install.ts';
import { withParams } from '../../../engine/schema/url.ts';
import { cellsOf } from '../../../engine/testing/export-checks.ts';
import { useCity } from '../../support/city.ts';
import { day, PDF, useOffice } from '../../support/workflows.ts';

const city = useCity();
const office = useOffice(city);
const { done, refused, waiting } = office;
const [LISTS, CHECKS, SELF, ANNUAL, PROJECTS, TASKS, DEPOSITS, SUMMARY, LAWS, FEEDBACK] = [
  'InspectionConfig',
  'CheckInfo',
  'SelfInspection',
  'AnnualAudit',
  'SuperviseProjects',
  'SuperviseTasks',
  'Deposit',
  'DepositSummary',
  'LawsFile',
  'Feedback',
].map((name) => `Regulatory/${name}`);

let serial = 0;
const add = async (login, page, form, action = 'add') => (await done(login, page, action, form)).id;
const statusOf = async (login, url, params = {}) => (await city.call(login, withParams(url, params))).status;
const rowsOf = async (login, page, params = {}) =>
  (await city.get(login, (await city.get(login, `/api/pages/${page}`)).url, { CountPerPage: 500, ...params }))
    .list;
const stepsOf = async (login, entity, Id) =>
  (await city.get(login, `/api/detail/${entity}/steps`, { Id })).list;
const checklist = (login = 'city', more = {}) =>
  add(login, LISTS, { name: `表${++serial}`, lines: '甲\n乙', ...more });
const answers = (first, second) => [
  { name: '甲', value: first },
  { name: '乙', value: second },
];

test('the demo has something in every state', async () => {
  const states = async (page, column) => uniq(map(await rowsOf('city', page), column)).length;
  expect({
    checks: await states(CHECKS, 'state'),
    self: await states(SELF, 'standing'),
    returns: await states(ANNUAL, 'state'),
    projects: await states(PROJECTS, 'standing'),
    tasks: await states(TASKS, 'standing'),
    deposits: await states(DEPOSITS, 'state'),
    laws: await states(LAWS, 'standing'),
    feedback: await states(FEEDBACK, 'state'),
  }).toEqual({ checks: 4, self: 5, returns: 4, projects: 4, tasks: 6, deposits: 4, laws: 3, feedback: 2 });
});

describe('a check', () => {
  const detail = (Id, login = 'district') =>
    city.get(login, '/api/samr/XlhtCheck/QueryCheckInfoDetail', { Id });
  const begin = async (checklistId, stationId = 1) =>
    add('city', CHECKS, { stationId, checklistId: checklistId ?? (await checklist()) });

  test('keeps the checklist as it stood, and takes answers to that alone', async () => {
    const checklistId = await checklist();
    const id = await begin(checklistId);
    await done('city', LISTS, 'edit', { id: checklistId, name: '改名', lines: '丙' });
    expect(await detail(id)).toMatchObject({
      checklistName: `表${serial}`,
      items: [{ name: '甲' }, { name: '乙' }],
    });
    expect((await detail(await begin(checklistId))).items).toEqual([{ name: '丙' }]);
    const record = (items) => refused('district', CHECKS, 'record', { id, items });
    expect(await record([{ name: '丙', value: '符合' }])).toMatch(/^409.*不一致/);
    expect(await record(answers('符合').slice(0, 1))).toMatch(/^409.*“乙”/);
    expect(await record(answers('符合', '还行'))).toMatch(/^409.*“乙”的结果/);
    expect(await record(null)).toMatch(/^400.*检查项/);
  });

  test('is complete only when every item has a result and none fails', async () => {
    const id = await begin();
    const order = { id, deadline: day(5), requirement: '改' };
    for (const items of [answers('符合'), answers('符合', '不符合')]) {
      await done('district', CHECKS, 'record', { id, items });
      expect(await refused('district', CHECKS, 'complete', { id })).toMatch(/^409/);
    }
    await done('district', CHECKS, 'record', { id, items: answers('符合', '不适用') });
    expect(await refused('district', CHECKS, 'order', order)).toMatch(/^409/);
    await done('district', CHECKS, 'complete', { id });
    expect(await detail(id, 'station')).toMatchObject({ state: 1, items: answers('符合', '不适用') });
    expect(await refused('district', CHECKS, 'record', { id, items: answers() })).toMatch(/^409/);
    expect(await refused('city', CHECKS, 'void', { id, voidReason: '错' })).toMatch(/^409/);
  });

  /** Its deadline was yesterday. */
  async function overdue() {
    const id = await begin();
    await done('city', CHECKS, 'record', { id, items: answers('不符合', '符合') });
    await done('city', CHECKS, 'order', { id, deadline: day(), requirement: '改' });
    await city.sql('update supervision_check set deadline = $2 where id = $1', id, day(-1));
    return id;
  }

  test('that is overdue waits for its own bureau, which extends it, files a problem or voids it', async () => {
    const before = await waiting('city', CHECKS);
    const id = await overdue();
    expect(await waiting('city', CHECKS)).toBe(before + 1);
    const extension = { id, deadline: day(2), opinion: '停业中' };
    expect(await refused('district', CHECKS, 'extend', extension)).toMatch(/^403/);
    expect(await refused('district', CHECKS, 'void', { id, voidReason: '错' })).toMatch(/^403/);
    await done('city', CHECKS, 'extend', extension);
    expect(await waiting('city', CHECKS)).toBe(before);
    const { stationId, checkNo } = await city.row('city', CHECKS, { id });
    await done('city', CHECKS, 'file', { stationId, sourceNo: checkNo, title: '拒不整改' });
    expect(await rowsOf('station', 'Regulatory/ProblemRecord', { SourceNo: checkNo })).toMatchObject([
      { source: 'check', title: '拒不整改' },
    ]);
    await done('city', CHECKS, 'void', { id, voidReason: '单位已注销' });
    expect(await city.row('station', CHECKS, { id })).toMatchObject({ state: -1, voidReason: '单位已注销' });
  });

  test('that was reported late ends as late, though the report was returned with more time', async () => {
    const id = await overdue();
    await done('station', CHECKS, 'report', { id, remedy: '迟了' });
    await done('city', CHECKS, 'return', { id, deadline: day(3), opinion: '不够' });
    await done('station', CHECKS, 'report', { id, remedy: '再改' });
    await done('city', CHECKS, 'accept', { id });
    expect((await detail(id)).rectification).toBe('late');
  });

  test('is rectified by the station, returned, and accepted late, with every round kept', async () => {
    const id = await begin();
    const counts = async () => [await waiting('station', CHECKS), await waiting('district', CHECKS)];
    const [atStation, atDistrict] = await counts();
    await done('district', CHECKS, 'record', { id, items: answers('不符合', '符合') });
    expect(await refused('district', CHECKS, 'order', { id, deadline: day(-1), requirement: '改' })).toMatch(
      /不能早于今天/,
    );
    await done('district', CHECKS, 'order', { id, deadline: day(), requirement: '改' });
    expect(await counts()).toEqual([atStation + 1, atDistrict - 1]);
    expect(await refused('district', CHECKS, 'accept', { id })).toMatch(/^409.*还没有报告/);
    expect(await refused('station2', CHECKS, 'report', { id, remedy: '别家' })).toMatch(/^404/);
    await done('station', CHECKS, 'report', { id, remedy: '第一次' });
    expect(await counts()).toEqual([atStation, atDistrict]);
    expect(await refused('station', CHECKS, 'accept', { id })).toMatch(/^403/);
    await done('district', CHECKS, 'return', { id, deadline: day(3), opinion: '不够' });
    await city.sql('update supervision_check set deadline = $2 where id = $1', id, day(-1));
    expect(await detail(id)).toMatchObject({ state: 2, rectification: 'overdue' });
    await done('station', CHECKS, 'report', { id, remedy: '第二次' });
    await city.post('district', '/api/samr/XlhtCheck/ReviewRectification', { id, auditResult: 1 });
    expect(await detail(id)).toMatchObject({ state: 3, rectification: 'late' });
    const steps = await stepsOf('station', 'supervisionCheck', id);
    expect(map(steps, 'deed')).toEqual([
      '录入结果',
      '责令整改',
      '报告整改',
      '退回整改',
      '报告整改',
      '验收通过',
    ]);
    expect(steps[0].details).toEqual([{ name: '不符合项', value: '甲' }]);
    expect(steps[2].details).toEqual([{ name: '整改情况', value: '第一次' }]);
    expect(await statusOf('station2', '/api/samr/XlhtCheck/QueryCheckInfoDetail', { Id: id })).toBe(404);
  });

  test('needs a list that applies, and a district uses the city’s without changing it', async () => {
    const [ofCity, ofDistrict] = [await checklist(), await checklist('district')];
    const elsewhere = await checklist('city', { divisionCode: '110108' });
    const seen = map((await city.get('district', '/api/samr/XlhtCheck/QueryCheckType')).list, 'id');
    expect([ofCity, ofDistrict, elsewhere].map((id) => seen.includes(id))).toEqual([true, true, false]);
    for (const id of [ofCity, await checklist('city', { divisionCode: '110105' })])
      expect(await refused('district', LISTS, 'edit', { id, lines: '丙' })).toMatch(/^403/);
    await done('city', LISTS, 'edit', { id: ofDistrict, lines: '丙' });
    expect(
      await refused('district', LISTS, 'add', { name: '越权', lines: '甲', divisionCode: '110100' }),
    ).toMatch(/^404/);
    await done('city', LISTS, 'disable', { id: ofCity });
    for (const checklistId of [ofCity, elsewhere, await checklist('city', { stationType: 2 })])
      expect(await refused('city', CHECKS, 'add', { stationId: 1, checklistId })).toMatch(/^400.*检查类别/);
    expect(await refused('district', CHECKS, 'add', { stationId: 2, checklistId: ofDistrict })).toMatch(
      /^404/,
    );
  });
});

test('self-inspections open once a period on the narrowest list, and one that is not handed in is missed', async () => {
  await checklist('district', { purpose: 'daily' });
  const job = city.runtime.registry.jobs.get('selfInspections');
  const tomorrow = { ...operatorContext(city.runtime), now: new Date(`${day(1)}T00:05:00+08:00`) };
  const opened = await Promise.all([job.run(tomorrow), job.run(tomorrow)]);
  expect(map(opened, 'values.count')).toContain(0);
  const next = async (login) =>
    (await rowsOf(login, SELF, { Frequency: 'daily', PeriodStartStart: day(1) }))[0].id;
  const [id, other] = [await next('station'), await next('station2')];
  expect((await city.get('station2', '/api/detail/selfInspection', { Id: other })).checklistName).toBe(
    '每日安全检查',
  );

  const counts = async () => [await waiting('station', SELF), await waiting('district', SELF)];
  const [forStation, forRegulator] = await counts();
  await city.sql(
    'update self_inspection set period_start = $2, period_end = $4 where id in ($1, $3)',
    id,
    day(-50),
    other,
    day(-1),
  );
  expect(await counts()).toEqual([forStation, forRegulator + 1]);
  expect(map(await rowsOf('district', SELF, { Standing: 'missed' }), 'id')).toContain(id);
  expect(await refused('station', SELF, 'submit', { id, items: answers('符合') })).toMatch(/还有 1 项/);
  expect(await refused('station', SELF, 'submit', { id, items: answers('符合', '不符合') })).toMatch(
    /处理措施/,
  );
  await done('station', SELF, 'submit', { id, items: answers('符合', '不符合'), remedy: '已换' });
  expect(await city.row('station', SELF, { id })).toMatchObject({ standing: 'late', failedItems: '乙' });
  expect(await refused('station2', SELF, 'excuse', { id: other, excuse: '停业' })).toMatch(/^403/);
  await done('city', SELF, 'excuse', { id: other, excuse: '停业' });
  expect((await city.row('station2', SELF, { id: other })).standing).toBe('excused');
});

test('a yearly return carries the year’s record, and waits for open rectifications', async () => {
  const year = Number(day().slice(0, 4));
  const form = { year, staffCount: 9, certifiedCount: 9, accidentCount: 0, summary: '总结' };
  expect(await refused('station', ANNUAL, 'add', { ...form, year: year + 1 })).toMatch(/^400.*今年/);
  expect(await refused('station', ANNUAL, 'add', { ...form, certifiedCount: 10 })).toMatch(/^400.*持证/);
  const id = await add('station', ANNUAL, form);
  expect(await refused('station', ANNUAL, 'add', form)).toMatch(/^409.*已有年报/);
  const [counted] = await city.sql(
    `select count(*) as "fillingCount", count(*) filter (where verdicts <> '{}') as "abnormalCount" from filling
     where station_id = 1 and state <> 'voided' and extract(year from begin_time at time zone 'Asia/Shanghai') = $1`,
    year,
  );
  expect(await city.get('district', '/api/samr/FillingStationAnnualAudit/Detail', { Id: id })).toMatchObject(
    counted,
  );

  expect(await refused('district', ANNUAL, 'approve', { id })).toMatch(/^409.*整改/);
  const check = await city.row('station', CHECKS, { state: 2 });
  await done('station', CHECKS, 'report', { id: check.id, remedy: '已改' });
  await done('district', CHECKS, 'accept', { id: check.id });
  await city.post('district', '/api/samr/FillingStationAnnualAudit/Audit', { id, auditResult: 1 });
  expect((await city.row('station', ANNUAL, { id })).state).toBe(3);
  expect(await refused('station', ANNUAL, 'edit', { id, accidentCount: 1 })).toMatch(/^409/);
  await done('district', ANNUAL, 'reopen', { id, auditOpinion: '漏报事故' });
  await done('station', ANNUAL, 'edit', { id, accidentCount: 1 });
  expect(await city.row('district', ANNUAL, { id })).toMatchObject({ state: 2, accidentCount: 1 });
});

describe('a project', () => {
  const open = (login = 'city') =>
    add(login, PROJECTS, { name: `项目${++serial}`, content: '要求', deadline: day(10) });
  const assign = (projectId, unit) => add('city', PROJECTS, { projectId, ...unit }, 'assign');
  const progressOf = (Id) => city.get('city', '/api/samr/Supervise/ProjectDetail', { Id });

  test('moves with the tasks of a station, an institution and a bureau, each answered by its own unit', async () => {
    const id = await open();
    expect(await refused('city', PROJECTS, 'close', { id, conclusion: '完' })).toMatch(/^409/);
    const tasks = {
      station: await assign(id, { stationId: 1 }),
      inspector: await assign(id, { unitKind: 'institution', institutionId: 1 }),
      district: await assign(id, { unitKind: 'bureau', bureauId: 2 }),
    };
    const reply = '已办';
    expect(await refused('city', TASKS, 'reply', { id: tasks.district, reply })).toMatch(/^403.*承办单位/);
    expect(await refused('district', TASKS, 'reply', { id: tasks.station, reply })).toMatch(/^403/);
    expect(await refused('station2', TASKS, 'reply', { id: tasks.station, reply })).toMatch(/^404/);
    for (const [login, task] of Object.entries(tasks)) await done(login, TASKS, 'reply', { id: task, reply });
    expect(await refused('district', TASKS, 'accept', { id: tasks.station })).toMatch(/^403/);
    await Promise.all(
      [tasks.station, tasks.district].map((task) => done('city', TASKS, 'accept', { id: task })),
    );
    expect(await progressOf(id)).toMatchObject({ taskCount: 3, doneCount: 2, progress: 66 });
    await done('city', TASKS, 'return', { id: tasks.inspector, opinion: '重办' });
    await done('city', TASKS, 'cancel', { id: tasks.inspector, opinion: '不必了' });
    await done('city', PROJECTS, 'close', { id, conclusion: '完' });
    expect(await progressOf(id)).toMatchObject({ taskCount: 2, progress: 100, standing: 'closed' });
    expect(await refused('city', PROJECTS, 'assign', { projectId: id, stationId: 2 })).toMatch(
      /^409.*已经结束/,
    );
  });

  test('of the city for one district is the city’s to change, and a task moves within its deadline', async () => {
    const id = await add('city', PROJECTS, {
      name: '朝阳',
      content: '要求',
      deadline: day(10),
      divisionCode: '110105',
    });
    const extension = {
      id: await assign(id, { stationId: 1, deadline: day(2) }),
      deadline: day(9),
      opinion: '展期',
    };
    for (const [page, action, form] of [
      [PROJECTS, 'edit', { id, deadline: day(500) }],
      [PROJECTS, 'cancel', { id, conclusion: '不办' }],
      [PROJECTS, 'assign', { projectId: id, stationId: 3 }],
      [PROJECTS, 'assignToStations', { id }],
      [TASKS, 'extend', extension],
    ])
      expect(await refused('district', page, action, form)).toMatch(/^403/);
    expect(await refused('city', TASKS, 'extend', { ...extension, deadline: day(11) })).toMatch(/不能晚于/);
    await done('city', TASKS, 'extend', extension);
    expect((await city.row('station', TASKS, { id: extension.id })).deadline).toBe(day(9));
    await city.sql('update institution set is_valid = false where id = 1');
    const disabled = { projectId: await open(), unitKind: 'institution', institutionId: 1 };
    const refusal = await refused('city', PROJECTS, 'assign', disabled);
    await city.sql('update institution set is_valid = true where id = 1');
    expect(refusal).toMatch(/^400.*已停用/);
  });

  test('gives each of its own stations one task, within its deadline, and ends them with it', async () => {
    const id = await open('district');
    const task = await assign(id, { stationId: 1, deadline: day(8) });
    const attempt = (form) => refused('city', PROJECTS, 'assign', { projectId: id, ...form });
    expect(await attempt({ stationId: 1 })).toMatch(/^409.*已有任务/);
    expect(await attempt({ stationId: 2 })).toMatch(/^400.*下辖/);
    expect(await attempt({ stationId: 3, deadline: day(11) })).toMatch(/^400.*不能晚于/);
    expect(await attempt({ unitKind: 'bureau', stationId: 3 })).toMatch(/^400.*下级监管单位/);
    expect(await refused('district', PROJECTS, 'edit', { id, deadline: day(7) })).toMatch(
      /^409.*已有任务的期限/,
    );
    await Promise.all(range(2).map(() => done('district', PROJECTS, 'assignToStations', { id })));
    const [{ count }] = await city.sql(
      `select count(*) from station where division_code = '110105' and is_valid`,
    );
    expect((await progressOf(id)).taskCount).toBe(count);
    const before = await waiting('station', TASKS);
    await done('district', PROJECTS, 'cancel', { id, conclusion: '取消' });
    expect(await waiting('station', TASKS)).toBe(before - 1);
    expect(await refused('station', TASKS, 'reply', { id: task, reply: '已办' })).toMatch(/^409.*已经结束/);
  });
});

describe('a deposit', () => {
  const form = (amount) => ({
    receiptNo: `T${++serial}`,
    customerName: '押金客户',
    phone: '10012345678',
    amount,
  });
  const take = (amount) => add('station', DEPOSITS, form(amount));
  const detail = (Id, login = 'station') => city.get(login, '/api/detail/deposit', { Id });
  const refund = (id, refundAmount) => refused('station', DEPOSITS, 'refund', { id, refundAmount });

  test('is refunded in parts to the fen, and no further', async () => {
    for (const amount of [0, -1, 1.005])
      expect(await refused('station', DEPOSITS, 'add', form(amount))).toMatch(/^400/);
    const id = await take(0.3);
    expect(await refused('station', DEPOSITS, 'add', { ...form(1), receiptNo: `T${serial - 1}` })).toMatch(
      /^409/,
    );
    expect(await refund(id, 0.1)).toMatch(/^200/);
    expect(await refund(id, 0.21)).toMatch(/^409.*余额 0\.20 元/);
    for (const amount of [0, -0.1, 0.001]) expect(await refund(id, amount)).toMatch(/^400/);
    expect(await refund(id, 0.2)).toMatch(/^200/);
    expect(await refund(id, 0.01)).toMatch(/^409.*退清/);
    expect(await detail(id)).toMatchObject({ refunded: 0.3, balance: 0 });
    await expect(
      city.sql('update deposit set refunded = 1, balance = -0.7 where id = $1', id),
    ).rejects.toThrow('deposit_account');
  });

  test('gives out no more than it holds to refunds that come at once', async () => {
    const id = await take(100);
    const replies = await Promise.all(range(8).map(() => refund(id, 30.01)));
    expect(countBy(replies, (reply) => reply.slice(0, 3))).toEqual({ 200: 3, 409: 5 });
    const { list } = await city.get('bank', '/api/detail/deposit/refunds', { Id: id });
    expect(map(list, 'balance')).toEqual([69.99, 39.98, 9.97]);
  });

  test('is reconciled by the bank alone, and again after a refund', async () => {
    const id = await take(150);
    const match = (login, bankBalance) =>
      refused(login, DEPOSITS, 'match', { id, bankBalance, bankReference: 'B1' });
    for (const login of ['station', 'city', 'cityAdmin']) expect(await match(login, 150)).toMatch(/^403/);
    expect(await refused('bank', DEPOSITS, 'refund', { id, refundAmount: 1 })).toMatch(/^403/);
    expect(await match('bank', 149.99)).toMatch(/^409.*150\.00/);
    expect(await match('bank', 150)).toMatch(/^200/);
    const before = await waiting('bank', DEPOSITS);
    await refund(id, 50);
    expect(await waiting('bank', DEPOSITS)).toBe(before + 1);
    await done('bank', DEPOSITS, 'dispute', { id, bankBalance: 70, note: '少 30' });
    expect(await refused('station', DEPOSITS, 'void', { id, note: '算了' })).toMatch(/^403/);
    expect(await refused('district', DEPOSITS, 'void', { id, note: '算了' })).toMatch(/^409/);
    expect(await refused('station', DEPOSITS, 'correct', { id, amount: 49.99, note: '录错' })).toMatch(
      /已退的 50\.00/,
    );
    await done('station', DEPOSITS, 'correct', { id, amount: 120, note: '录错' });
    expect(await match('bank', 70)).toMatch(/^200/);
  });

  test('that never reached the bank is not the station’s to erase', async () => {
    const id = await take(200);
    const dispute = () => done('bank', DEPOSITS, 'dispute', { id, bankBalance: 0, note: '未缴存' });
    expect(await refused('district', DEPOSITS, 'void', { id, note: '算了' })).toMatch(/^403/);
    await dispute();
    await done('station', DEPOSITS, 'correct', { id, note: '明天缴存' });
    expect((await detail(id)).amount).toBe(200);
    expect(await refused('station', DEPOSITS, 'void', { id, note: '算了' })).toMatch(/^403.*监管单位/);
    await dispute();
    await done('station', DEPOSITS, 'correct', { id, amount: 0.01, note: '录错' });
    expect(find((await stepsOf('district', 'deposit', id))[0].details, { name: '押金' }).value).toMatch(
      '200',
    );
    await dispute();
    await done('district', DEPOSITS, 'void', { id, note: '查实是重复录入' });
  });

  test('that the bank matched by mistake can be voided once it says so', async () => {
    const id = await take(200);
    await done('bank', DEPOSITS, 'match', { id, bankBalance: 200, bankReference: 'B-1' });
    await done('bank', DEPOSITS, 'dispute', { id, bankBalance: 0, note: '对错了' });
    await done('district', DEPOSITS, 'void', { id, note: '查实是重复录入' });
    expect(await city.sql('select state from deposit where id = $1', id)).toEqual([{ state: 'voided' }]);
  });

  test('tells the bank nothing of the customer, and the bank has no other page', async () => {
    const id = await take(10);
    await done('station', DEPOSITS, 'refund', { id, refundAmount: 1, refundReason: '客户搬家' });
    const told = JSON.stringify([
      await city.row('bank', DEPOSITS, { id }),
      await detail(id, 'bank'),
      await city.get('bank', '/api/detail/deposit/refunds', { Id: id }),
      await city.get('bank', `/api/data/${SUMMARY}`, { DrillColumn: 'pendingCount' }),
      cellsOf(await city.get('bank', `/api/data/${DEPOSITS}`, { isExport: true })),
    ]);
    expect(told).toContain(`T${serial}`);
    expect(told).not.toMatch(/customerName|phone|\*\*|客户/);
    expect(await statusOf('bank', `/api/data/${DEPOSITS}`, { RevealRow: id })).toBe(403);
    expect(map(await city.get('bank', '/api/pages'), 'id').sort()).toEqual([
      DEPOSITS,
      SUMMARY,
      'Setting/Jobs',
    ]);
    expect((await detail(id)).customerName).toBe('押****');
    expect(await statusOf('station2', '/api/detail/deposit', { Id: id })).toBe(404);
  });

  test.each(['bank', 'wall'])('lists no vehicle owners or projects to the %s', async (login) => {
    const hidden = ['/api/samr/DropDown/cylinderdepartment', '/api/options/superviseProject/all'];
    for (const url of hidden)
      expect([await statusOf('city', url), await statusOf(login, url)]).toEqual([200, 403]);
    expect(JSON.stringify(await city.get(login, '/api/openapi.json'))).not.toContain('cylinderdepartment');
    for (const { id } of await city.get(login, '/api/pages'))
      for (const { dropdown } of (await city.get(login, `/api/pages/${id}`)).filters)
        if (dropdown) expect(await statusOf(login, dropdown.url)).toBe(200);
  });

  test('counts in its station’s balance unless it is voided', async () => {
    await done('station', DEPOSITS, 'void', { id: await take(999), note: '录错' });
    const kept = (await rowsOf('station', DEPOSITS)).filter(({ state }) => state !== 'voided');
    const fen = sumBy(kept, ({ balance }) => Math.round(balance * 100));
    expect(await rowsOf('station', SUMMARY)).toMatchObject([
      { depositCount: kept.length, balance: fen / 100 },
    ]);
  });
});

test('a law is downloaded by any unit as it was uploaded, and changed only by its own bureau or a higher one', async () => {
  const law = { name: '办法', level: 'notice', issuer: '市局', effectiveDate: day() };
  expect(await refused('city', LAWS, 'add', law)).toMatch(/^400.*文件/);
  const id = await add('city', LAWS, { ...law, documents: [await office.document(PDF)] });
  expect(await refused('district', LAWS, 'repeal', { id, repealReason: '旧' })).toMatch(/^403/);
  await done('city', LAWS, 'repeal', { id, repealReason: '旧' });
  expect(await city.get('station2', '/api/samr/LawsFile/list', { FileRow: id })).toEqual(PDF);
});

describe('feedback', () => {
  const [SEND, OWN] = ['/api/samr/App/AddFeedBack', '/api/samr/App/MyFeedBack'];

  test('comes from anybody who is signed in, who reads only their own', async () => {
    for (const login of DEMO_LOGINS) await city.post(login, SEND, { content: `from ${login}` });
    expect(map((await city.get('bank', OWN)).list, 'content')).toEqual(['from bank']);
    expect((await city.call(null, SEND, { json: { content: 'x' } })).status).toBe(401);
    for (const json of [{ content: ' ' }, { content: 'x', state: 'answered' }, { content: 'x'.repeat(1001) }])
      expect((await city.call('driver', SEND, { json })).status).toBe(400);
    const { list } = await city.get('district', '/api/samr/App/FeedBackList');
    expect(map(list, 'content')).not.toContain('from station2');
    const { id } = find(list, { content: 'from driver' });
    await done('district', FEEDBACK, 'answer', { id, answer: '收到' });
    expect((await city.get('driver', OWN)).list).toMatchObject([{ answer: '收到' }]);
    expect(await refused('station', FEEDBACK, 'delete', { id })).toMatch(/^403/);
    await city.post('district', '/api/samr/App/DelFeedBack', { id });
    expect((await city.get('driver', OWN)).totalCount).toBe(0);
    expect(await city.sql('select state from feedback where id = $1', id)).toEqual([{ state: 'deleted' }]);
  });

  test('is limited to ten a day', async () => {
    await city.sql(`delete from feedback where login = 'insurer'`);
    const replies = await Promise.all(
      range(12).map(() => city.call('insurer', SEND, { json: { content: 'x' } })),
    );
    expect(countBy(replies, 'status')).toEqual({ 200: 10, 429: 2 });
  });
});
