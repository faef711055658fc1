import { readFileSync } from 'node:fs';
import { afterEach, expect } from 'vitest';
import { dayOf, monthOf, shiftDay, shiftMonth } from '../../engine/schema/calendar.ts';
import { csv, line } from './ledger.ts';

export const PICTURE = 'app/demo/pictures/paper.png';
export const PDF = Buffer.from('%PDF-1.4\n%%EOF\n');
export const day = (days = 0) => shiftDay(dayOf(new Date()), { days });
export const month = (months = 0) => shiftMonth(monthOf(new Date()), months);

export const SEVEN = {
  windingLayer: '合格',
  metal: '合格',
  thread: '合格',
  nondestructive: '合格',
  hydrostatic: '合格',
  bottleValve: '合格',
  airTightness: '合格',
};
export const PARTICULARS = {
  vin: '1M8GDM9AXKP042788',
  partyCode: '91350100M000100Y43',
  address: '朝阳区示例街道样板路88号',
  securityAdmin: '王示民',
  mobilePhone: '10012345678',
  constructionCompany: '示范汽车改装有限公司',
  supervisionOrg: '示范特种设备检测研究院',
};

let serial = 0;

/** The paperwork that tests of workflows share. Review settings that a test changes are put back after it. */
export function useOffice(city) {
  let hasSettings = false;
  afterEach(async () => {
    if (hasSettings) await city.sql('delete from qiping.parameter_value');
    hasSettings = false;
  });

  const office = {
    /** The reply of an action that must succeed. */
    async done(login, page, action, json) {
      const { status, body } = await city.act(login, page, action, json);
      expect(body.Message).toBeUndefined();
      expect(status).toBe(200);
      return body;
    },

    /** An action's status and message. */
    async refused(login, page, action, json) {
      const { status, body } = await city.act(login, page, action, json);
      return `${status} ${body.Message}`;
    },

    /** Changes review settings, for the whole city. */
    async set(settings) {
      hasSettings = true;
      for (const [name, value] of Object.entries(settings)) {
        const { id } = await city.row('city', 'Setting/ReviewSetting', { name });
        await city.post('city', '/swagger/Review/Config', { id, value: String(value) });
      }
    },

    send(login, url, content, name = 'a.png') {
      const body = new FormData();
      body.set('file', new Blob([content]), name);
      return city.call(login, url, { method: 'POST', body });
    },

    /** The key of a stored file. */
    document: async (content = readFileSync(PICTURE)) =>
      (await office.send('station', '/api/forms/Register/Scrap/add?Field=documents', content)).body.key,

    /** Imports cylinders, a year old unless their cells say otherwise, and gives them as `{ id, barcode }`. */
    async cylinders(count, cells = {}, login = 'station', params = {}) {
      const barcodes = Array.from({ length: count }, () => `W${String(++serial).padStart(6, '0')}`);
      const { body } = await city.upload(
        login,
        csv(barcodes.map((barcode) => line(barcode, { 制造年月: month(-12), ...cells }))),
        params,
      );
      expect(body).toMatchObject({ accepted: count });
      return city.sql(
        'select id, barcode from cylinder where barcode = any ($1::text[]) order by barcode',
        barcodes,
      );
    },

    cylinder: async (...how) => (await office.cylinders(1, ...how))[0],

    /** A vehicle of the demo driver's, registered at S0005. */
    async vehicle(count = 1, cells = {}) {
      const plateNum = `京Z${String(++serial).padStart(5, '0')}`;
      const [{ name }] = await city.sql('select name from department where id = 1');
      const own = {
        设备品种: '车用压缩天然气气瓶',
        充装介质: '压缩天然气',
        气瓶型号: 'CNP20-80-325',
        '容积(L)': 80,
        公称工作压力: 20,
        车牌号: plateNum,
        使用单位: name,
      };
      const cylinders = await office.cylinders(count, { ...own, ...cells }, 'district', { stationId: 5 });
      return { plateNum, cylinders, ...cylinders[0] };
    },

    /** A cylinder's detail, approved or not. */
    archive: ({ id }) => city.get('admin', '/api/samr/Cylinder/queryBaseInfoById', { Id: id }),

    waiting: async (login, page) =>
      (await city.get(login, '/api/waiting')).find(({ id }) => id === page)?.count ?? 0,

    /** Applies for a vehicle's certificate and has it issued. */
    async certify({ plateNum }, more = {}) {
      const { id } = await office.done('driver', 'VehicleCylinder/VcCertApplication', 'add', {
        ...PARTICULARS,
        plateNum,
        documents: [await office.document()],
        ...more,
      });
      await office.done('district', 'VehicleCylinder/VcReview', 'approve', { id });
      return city.row('driver', 'VehicleCylinder/VcCertificates', { id }, { PlateNum: plateNum });
    },
  };
  return office;
}
