import fc from 'fast-check';
import { chunk, countBy, groupBy, map, mapValues, noop, round, sortBy, times, uniq } from 'lodash-es';
import { describe, expect, test, vi } from 'vitest';
import { operatorContext } from '../../../app/install.ts';
import { formatInstant, monthOf } from '../../../engine/schema/calendar.ts';
import { decidePermit } from '../../../plugins/filling/server/permit.ts';
import { Scale } from '../../../plugins/filling/simulator/scale.ts';
import { LIST, sample, useCity } from '../../support/city.ts';
import { csv, line } from '../../support/ledger.ts';
import { at, checked, filled, fromNow, useScales } from '../../support/filling-records.ts';

const city = useCity();
const scales = useScales(city);
const count = async (barcode) =>
  (await city.sql('select count(*) from filling where cylinder_barcode = $1', barcode))[0].count;
const verdictsOf = async (barcode) => map(await scales.listed(barcode), 'verdicts');
const edit = async (barcode, values) => {
  const json = { id: await city.idOf('cylinder', 'barcode', barcode), ...values };
  expect(
    (await city.call('city', '/api/samr/Cylinder/CylinderUpdate', { method: 'PUT', json })).body,
  ).toMatchObject({ changed: 1 });
};

describe('the sample', () => {
  const { checks, fillings, expected } = JSON.parse(sample('fillings.json').toString());

  test('gives its stated verdicts, and sent again is the same records', async () => {
    await city.upload('station', sample('ledger.csv'));
    expect(uniq(map(await scales.checks(checks), 'status'))).toEqual(['stored']);
    expect(await scales.fillings(fillings)).toEqual(
      expected.map(({ verdicts }) => ({ status: 'stored', verdicts })),
    );
    expect(await scales.fillings(fillings)).toEqual(
      expected.map(({ verdicts }) => ({ status: 'duplicate', verdicts })),
    );
    expect(uniq(map(await scales.checks(checks), 'status'))).toEqual(['duplicate']);
  });

  test('is on the pages with the figures behind its verdicts', async () => {
    expect(
      map(await scales.listed('9901050', 'district', 'OverWeightFillinglist'), (row) => [
        row.netWeight,
        row.fillLimit,
        row.excessWeight,
      ]),
    ).toEqual([
      [14.91, 14.9, 0.01],
      [15.2, 14.9, 0.3],
      [15.5, 14.9, 0.6],
    ]);
    expect(await scales.listed('9901050', 'station', 'AppendGasList')).toMatchObject([
      {
        fillingWeight: 0.7,
        previousTime: '2026-06-10T09:00:00+08:00',
        previousWeight: 14.5,
        previousEndWeight: 31,
      },
    ]);
    expect(await scales.listed('9901050', 'station2')).toEqual([]);
  });
});

describe('the permit', () => {
  test('allows a sound cylinder, and warns until it is checked', async () => {
    const barcode = await scales.register();
    expect(await scales.permit(barcode)).toMatchObject({
      allowed: true,
      reasons: ['noBeforeCheck'],
      maxWeight: 14.9,
      cylinder: { tare: 16.5 },
    });
    await scales.checks(checked(barcode, fromNow(2)));
    expect(await scales.permit(barcode)).toMatchObject({ allowed: true, reasons: [] });
  });

  test('refuses on what can be known beforehand, and logs each refusal', async () => {
    const barcode = await scales.register();
    expect(await scales.refusal('NOBODY')).toEqual(['noArchive']);
    expect(await scales.refusal(await scales.register({ 制造年月: '2021-01' }))).toEqual(['expired']);
    expect(await scales.refusal(await scales.register({ 制造年月: '2016-01' }))).toEqual(['scrapped']);
    expect(await scales.refusal(await scales.register({ 气瓶型号: 'X9', '容积(L)': 33 }))).toEqual([
      'noLimit',
    ]);
    expect(await scales.refusal(barcode, { cylinderSpec: 'YSP118' })).toEqual(['specDiffer']);
    expect(await scales.refusal(barcode, { balance: '02' }, 'S0002')).toEqual(['thirdParty']);
    expect((await city.get('city', '/api/data/Regulatory/LockLog', { Barcode: barcode })).list).toMatchObject(
      [
        { event: 'refused', deviceNumber: '02', verdicts: ['thirdParty', 'noBeforeCheck'] },
        { event: 'refused', verdicts: ['specDiffer', 'noBeforeCheck'] },
      ],
    );
  });

  test("refuses a day's third filling, but not a top-up", async () => {
    const barcode = await scales.register();
    await scales.fillings([filled(barcode, at('08:00')), filled(barcode, at('10:00'))]);
    const stationId = await city.idOf('station', 'station_code', 'S0001');
    const ask = async (time) =>
      (
        await decidePermit(
          { ...operatorContext(city.runtime), now: new Date(at(time)) },
          { stationId, barcode, isCheckNext: true },
        )
      ).reasons;
    expect([await ask('10:20'), await ask('12:00'), await ask('2026-03-11T00:00')]).toEqual([
      [],
      ['tooFrequent'],
      [],
    ]);
  });

  test.each([
    ['permit'],
    [`permit?barcode=${'9'.repeat(65)}`],
    ['permit?barcode=1&balanse=01'],
    ['permit?barcode=%00'],
  ])('%s is a 400', async (path) => {
    expect((await scales.call(path)).status).toBe(400);
  });
});

describe('a filling is judged by the archive as it was', () => {
  test('an inspection afterwards clears nothing', async () => {
    const barcode = await scales.register({ 制造年月: '2021-01' });
    await edit(barcode, { lastInspectionDate: monthOf(new Date()) });
    expect([
      await scales.judge(filled(barcode, fromNow(-60))),
      await scales.judge(filled(barcode, fromNow(1))),
    ]).toEqual([['expired'], []]);
  });

  test('a stop afterwards adds nothing, and a restoring afterwards clears nothing', async () => {
    const barcode = await scales.register();
    await city.post('city', '/api/samr/CylinderFilling/RegulatorStopCylinder', {
      barcode,
      statusReason: '凹陷',
    });
    await city.sql(
      `update cylinder_past set until = until - interval '2 hours' where cylinder_id = $1`,
      await city.idOf('cylinder', 'barcode', barcode),
    );
    await city.post('city', '/api/samr/AbnormalCylinder/BatchRestore', { barcode, statusReason: '已修复' });
    await scales.fillings([-2000, -60].map((minutes) => filled(barcode, fromNow(minutes))));
    expect(await verdictsOf(barcode)).toEqual([['noBeforeCheck'], ['notInUse', 'noBeforeCheck']]);
  });

  test('a renewed licence does not cover the lapse before it', async () => {
    const id = await city.idOf('station', 'station_code', 'S0002');
    const barcode = await scales.register({}, 'station2');
    const license = (licenceExpiry) =>
      city.act('city', 'GasCylinder/FillingStationList', 'edit', { id, licenceExpiry });
    await license('2026-01-31');
    expect(await scales.refusal(barcode, {}, 'S0002')).toEqual(['licenceExpired']);
    await city.sql(`update station_past set until = until - interval '2 hours'`);
    await license('2099-01-31');
    expect([
      await scales.judge(filled(barcode, fromNow(-60)), 'S0002'),
      await scales.judge(filled(barcode, fromNow(1)), 'S0002'),
    ]).toEqual([['licenceExpired'], []]);
  });

  test('registering a barcode afterwards keeps the verdict, and gives the cylinder its history', async () => {
    const unfiled = async () =>
      (await city.get('city', '/api/data/GasCylinder/NoArchiveList', { Barcode: 'LATE1' })).list;
    await scales.judge(filled('LATE1', fromNow(-3 * 1440)));
    await scales.judge(filled('LATE1', fromNow(-1440)), 'S0002');
    expect(await unfiled()).toMatchObject([{ unfiledDays: 3, totalFillingCount: 2, stationCount: 2 }]);
    await city.upload('station', csv([line('LATE1')]));
    expect(await unfiled()).toEqual([]);
    expect(
      map(
        (
          await city.get('district', '/api/samr/CylinderFilling/FillingListByCylinderId', {
            Barcode: 'LATE1',
          })
        ).list,
        'verdicts',
      ),
    ).toEqual([['noArchive'], ['noArchive']]);
  });
});

describe('late records', () => {
  test('a check clears the filling that was uploaded ahead of it, unless it failed', async () => {
    const barcode = await scales.register();
    await scales.fillings(filled(barcode, at('09:00')));
    await scales.checks([
      checked(barcode, at('08:50'), { tightness: false }),
      checked(barcode, at('08:50'), { stage: 'after' }),
    ]);
    await scales.checks(checked(barcode, at('08:50')), 'S0002');
    expect(await verdictsOf(barcode)).toEqual([['noBeforeCheck']]);
    await scales.checks(checked(barcode, at('08:55')));
    expect(await verdictsOf(barcode)).toEqual([[]]);
  });

  test('an earlier filling makes the last one too frequent, and a duplicate in that batch says so', async () => {
    const barcode = await scales.register();
    await scales.checks(checked(barcode, at('06:00')));
    const last = filled(barcode, at('15:00'));
    await scales.fillings([filled(barcode, at('12:00')), last]);
    expect(await scales.fillings([last, filled(barcode, at('07:00'))])).toEqual([
      { status: 'duplicate', verdicts: ['tooFrequent'] },
      { status: 'stored', verdicts: [] },
    ]);
    expect(await verdictsOf(barcode)).toEqual([[], [], ['tooFrequent']]);
  });

  test(
    'verdicts and totals do not depend on the order, the batches or repeats',
    { tags: ['soak'] },
    async () => {
      // Twenty-minute steps over three days, so that top-ups, ties, midnights and day-old checks all occur.
      const record = fc.record({
        isCheck: fc.integer({ min: 0, max: 3 }).map((n) => n === 0),
        step: fc.integer({ min: 0, max: 8 }),
        base: fc.constantFrom(0, 66, 70, 138),
        code: fc.constantFrom('S0001', 'S0002'),
        endWeight: fc.constantFrom(31, 32, 28),
      });
      const summary = async () =>
        (
          await city.get('city', '/api/samr/CylinderFilling/fillingsummary', {
            Without: 'cylinderCount,inspectNumber',
          })
        ).summary;
      const play = async (batches) => {
        const [barcode, before] = [await scales.register(), await summary()];
        for (const together of chunk(batches, 2)) {
          await Promise.all(
            together
              .flatMap((batch) => Object.values(groupBy(batch, ({ isCheck, code }) => `${isCheck} ${code}`)))
              .map((same) => {
                const records = same.map(({ isCheck, step, base, endWeight, name }) => {
                  const [time, guid] = [
                    formatInstant(new Date(Date.parse(at('00:00')) + (base + step) * 1_200_000)),
                    `${barcode}-${name}`,
                  ];
                  return isCheck
                    ? checked(barcode, time, { guid })
                    : filled(barcode, time, { fillingGuid: guid, endWeight });
                });
                return scales[same[0].isCheck ? 'checks' : 'fillings'](records, same[0].code);
              }),
          );
        }
        const rows = await city.sql(
          `select split_part(filling_guid, '-', 2) as name, verdicts, is_top_up, day_count, previous_time, previous_end_weight from filling where cylinder_barcode = $1 order by 1`,
          barcode,
        );
        return { rows, totals: mapValues(await summary(), (value, name) => round(value - before[name], 6)) };
      };
      const seen = new Set();
      const story = fc
        .array(record, { minLength: 8, maxLength: 16 })
        .map((all) => all.map((each, name) => ({ ...each, name })));
      const retold = story.chain((all) =>
        fc.tuple(
          fc.constant(all),
          fc.shuffledSubarray([...all, ...all.slice(0, 3)], { minLength: all.length + 3 }),
          fc.integer({ min: 1, max: 4 }),
        ),
      );
      await fc.assert(
        fc.asyncProperty(retold, async ([all, shuffled, size]) => {
          const inOrder = await play(
            sortBy(all, ({ base, step }) => base + step)
              .map((each) => [each])
              .flatMap((batch) => [batch, []]),
          );
          expect(await play(chunk(shuffled, size))).toEqual(inOrder);
          for (const { verdicts, is_top_up } of inOrder.rows)
            for (const each of [...verdicts, is_top_up && 'topUp']) seen.add(each);
        }),
        { seed: 20_260_610, numRuns: 15 },
      );
      expect([...seen]).toEqual(
        expect.arrayContaining(['tooFrequent', 'noBeforeCheck', 'thirdParty', 'overWeight', 'topUp']),
      );
    },
  );
});

describe('an upload', () => {
  test('stores a record once, also when it comes twice in a batch and in several calls at once', async () => {
    const record = filled('TWICE', at('09:00'));
    const statuses = map(
      (
        await Promise.all(times(6, () => scales.fillings([record, { ...record, beginTime: at('11:00') }])))
      ).flat(),
      'status',
    );
    expect([countBy(statuses), await count('TWICE')]).toEqual([{ stored: 1, duplicate: 11 }, 1]);
    expect((await scales.fillings(record, 'S0002'))[0].status).toBe('stored');
  });

  test('refuses a malformed record alone, with its cause', async () => {
    const faults = [
      [{ endWeight: -1 }, 'endWeight）：不能小于 0'],
      [{ endWeight: 'heavy' }, 'endWeight）：“heavy”不是数字'],
      [{ endWeight: 1e300 }, 'endWeight'],
      [{ endTime: at('08:59') }, 'endTime）：早于开始时间'],
      [{ cylinderBarcode: ' ' }, 'cylinderBarcode）：不能为空'],
      [{ cylinderBarcode: 990105000000000000 }, '丢失末尾几位'],
      [{ cylinderBarcode: 'A\0' }, '控制字符'],
      [{ fillingGuid: null }, 'fillingGuid）：不能为空'],
      [{ beginTime: fromNow(11) }, '比现在晚了 10 分钟以上'],
      [{ beginTime: '2026-02-30T09:00:00' }, '不是有效的时间'],
      [{ operatorName: { a: 1 } }, '格式不正确'],
    ];
    const results = await scales.fillings([
      ...faults.map(([fault]) => filled('FAULTY', at('09:00'), fault)),
      7,
      filled('FAULTY', fromNow(9)),
    ]);
    expect(results).toEqual([
      ...[...map(faults, 1), 'JSON 对象'].map((cause) => ({
        status: 'refused',
        verdicts: [],
        Message: expect.stringContaining(cause),
      })),
      { status: 'stored', verdicts: ['noArchive', 'noBeforeCheck'] },
    ]);
    expect(await count('FAULTY')).toBe(1);
    expect((await scales.checks(checked('FAULTY', at('09:00'), { passed: undefined })))[0].Message).toContain(
      'passed）：不能为空',
    );
  });

  test('takes a record as devices really spell it, and nothing that only the server decides', async () => {
    const barcode = await scales.register();
    const record = {
      FillingGuid: 77,
      CYLINDERBARCODE: ` ${barcode} `,
      beginTime: '2026-03-10 09:00:00',
      beginWeight: '16.5',
      endWeight: 31.399999618530273,
    };
    await scales.fillings({ ...record, stationId: 2, verdicts: [], state: 'voided', firmware: { v: 2 } });
    expect(await scales.listed(barcode, 'station')).toMatchObject([
      {
        beginTime: at('09:00'),
        endWeight: 31.4,
        fillingWeight: 14.9,
        verdicts: ['noBeforeCheck'],
        source: 'device',
      },
    ]);
  });

  test('takes 5,000 records, and refuses more whole', async () => {
    const records = times(5001, (index) => filled(`MANY${index % 2500}`, at('09:00')));
    expect(await scales.call('fillings', { json: { records } })).toMatchObject({
      status: 413,
      body: { Message: expect.stringContaining('5000') },
    });
    expect(await count('MANY1')).toBe(0);
    expect(countBy(await scales.fillings(records.slice(1)), 'status')).toEqual({ stored: 5000 });
  });

  test.each([[[]], [{ records: {} }], [null]])('refuses the body %j', async (json) => {
    expect((await scales.call('fillings', { json })).status).toBe(400);
  });

  test('acknowledges nothing that is not committed', async () => {
    await city.sql(`alter table filling add constraint broken check (cylinder_barcode <> 'BROKEN')`);
    const quiet = vi.spyOn(console, 'error').mockImplementation(noop);
    const { status } = await scales.call('fillings', {
      json: { records: [filled('WHOLE', at('09:00')), filled('BROKEN', at('09:00'))] },
    });
    quiet.mockRestore();
    expect([status, await count('WHOLE')]).toEqual([500, 0]);
  });
});

describe("a station's token", () => {
  const statusOf = async (token, url = '/api/device/lock') =>
    (await city.call(null, url, { headers: { authorization: `Bearer ${token}` } })).status;

  test('is told once, opens only the device API, and nothing once it is revoked', async () => {
    const stationId = await city.idOf('station', 'station_code', 'S0001');
    const { id, secrets } = (await city.act('districtAdmin', 'Setting/StationTokens', 'add', { stationId }))
      .body;
    const token = secrets[0].value;
    expect([
      await statusOf(token),
      await statusOf(token, LIST),
      await statusOf(token, '/api/desk/permit'),
      await statusOf(await city.token('station')),
    ]).toEqual([200, 401, 401, 401]);
    expect(await city.row('admin', 'Setting/StationTokens', { id })).toMatchObject({
      ending: token.slice(-4),
      useTime: expect.any(String),
    });
    expect(
      JSON.stringify([
        await city.sql('select * from station_token'),
        await city.sql('select * from qiping.audit_log'),
      ]),
    ).not.toContain(token);
    await city.act('districtAdmin', 'Setting/StationTokens', 'revoke', { id });
    expect(await statusOf(token)).toBe(401);
  });

  test('cannot be issued for a station of another district, and stops with its station', async () => {
    const id = await city.idOf('station', 'station_code', 'S0004');
    expect((await city.act('districtAdmin', 'Setting/StationTokens', 'add', { stationId: id })).status).toBe(
      404,
    );
    const token = await scales.tokenOf('S0004');
    await city.act('city', 'IndustryCylinder/FillingStationList', 'enable', { id, isValid: false });
    expect(await statusOf(token)).toBe(401);
  });
});

describe('heartbeats', () => {
  const device = (deviceNumber, page = 'GasCylinder/ScaleDevices') =>
    city.row('district', page, { deviceNumber });

  test('register a device, which is online for five minutes', async () => {
    expect(await scales.heartbeats([{ deviceNumber: 'N1', deviceguid: 'abc' }, {}])).toMatchObject([
      { status: 'stored', locked: false },
      { status: 'refused' },
    ]);
    expect(await device('N1')).toMatchObject({ kind: 'scale', presence: 'online', deviceguid: 'abc' });
    await city.sql(`update device set upload_time = now() - interval '6 minutes'`);
    expect((await device('N1')).presence).toBe('offline');
    await scales.heartbeats({ deviceNumber: 'N1', kind: 'other' });
    expect(await device('N1')).toMatchObject({ kind: 'scale', presence: 'online', deviceguid: 'abc' });
  });

  test("carry a detector's reading", async () => {
    await scales.heartbeats({
      deviceNumber: 'D1',
      kind: 'leakDetector',
      reading: 41,
      readingUnit: '%LEL',
      isAlarm: true,
    });
    expect(await device('D1', 'Regulatory/IotDevices')).toMatchObject({ reading: 41, isAlarm: true });
  });

  test('register no more than 200 devices', async () => {
    const results = await scales.heartbeats(
      times(200, (index) => ({ deviceNumber: `X${index}` })),
      'S0003',
    );
    expect(countBy(results, 'status')).toEqual({ stored: 195, refused: 5 });
  });
});

test('the simulated scale fills a sound cylinder and leaves an unfit one', async () => {
  const scale = new Scale({
    origin: city.origin,
    token: await scales.tokenOf('S0001'),
    balance: '01',
    random: () => 0.5,
  });
  const barcode = await scales.register();
  expect([await scale.fill(barcode), await scale.fill('NOBODY')]).toEqual(['filled', 'refused: noArchive']);
  expect([await verdictsOf(barcode), await count('NOBODY')]).toEqual([[[]], 0]);
});
