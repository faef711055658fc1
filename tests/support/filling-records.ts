import { castArray, memoize, without } from 'lodash-es';
import { operatorContext } from '../../app/install.ts';
import { formatInstant } from '../../engine/schema/calendar.ts';
import { withParams } from '../../engine/schema/url.ts';
import { createStationToken } from '../../plugins/filling/server/station-tokens.ts';
import { csv, line } from './ledger.ts';

let serial = 0;

/** An instant in China, on a day of March 2026 unless the text has its own. */
export const at = (time) =>
  (time.length > 8 ? time : `2026-03-10T${time}`) + (time.split(':').length === 2 ? ':00+08:00' : '+08:00');
export const fromNow = (minutes) => formatInstant(new Date(Date.now() + minutes * 60_000));

/** A sound filling of a YSP35.5, and a passed check before one. */
export const filled = (cylinderBarcode, beginTime, more = {}) => ({
  fillingGuid: `F-${++serial}`,
  cylinderBarcode,
  beginTime,
  balance: '01',
  selfWeight: 16.5,
  beginWeight: 16.5,
  endWeight: 31,
  fillingWeight: 14.5,
  presetWeight: 14.5,
  ...more,
});
export const checked = (cylinderBarcode, time, more = {}) => ({
  guid: `C-${++serial}`,
  cylinderBarcode,
  stage: 'before',
  time,
  passed: true,
  ...more,
});

/** The device API of the city's stations. A call is S0001's unless it names another. */
export function useScales(city) {
  const tokenOf = memoize(async (code) =>
    createStationToken(
      operatorContext(city.runtime),
      await city.idOf('station', 'station_code', code),
      'test',
    ),
  );
  const call = async (path, init = {}, code = 'S0001') =>
    city.call(null, `/api/device/${path}`, {
      ...init,
      headers: { authorization: `Bearer ${await tokenOf(code)}` },
    });
  const send =
    (path) =>
    async (records, code = 'S0001') => {
      const { status, body } = await call(path, { json: { records: castArray(records) } }, code);
      if (status !== 200) throw new Error(`${path} answered ${status}: ${JSON.stringify(body)}`);
      return body.results;
    };
  const scales = {
    call,
    tokenOf,
    fillings: send('fillings'),
    checks: send('checks'),
    heartbeats: send('heartbeats'),
    permit: async (barcode, params = {}, code = 'S0001') =>
      (await call(withParams('permit', { barcode, ...params }), {}, code)).body,
    /** Why a permit is refused, or nothing. */
    async refusal(...args) {
      const { allowed, reasons } = await scales.permit(...args);
      return allowed ? [] : without(reasons, 'noBeforeCheck');
    },
    /** Checks and fills, and gives the verdicts. */
    async judge(record, code = 'S0001') {
      await scales.checks(checked(record.cylinderBarcode, record.beginTime), code);
      return (await scales.fillings(record, code))[0].verdicts;
    },
    /** Adds a cylinder to a station's archive, and gives its barcode. */
    async register(cells = {}, login = 'station') {
      const barcode = `T${String(++serial).padStart(6, '0')}`;
      const { body } = await city.upload(login, csv([line(barcode, cells)]));
      if (body.accepted !== 1) throw new Error(JSON.stringify(body));
      return barcode;
    },
    /** The fillings of a barcode as the list shows them, oldest first. */
    listed: async (Barcode, login = 'city', page = 'fillinglist') =>
      (
        await city.get(login, `/api/samr/CylinderFilling/${page}`, {
          Barcode,
          SortField: 'beginTime',
          CountPerPage: 500,
        })
      ).list,
  };
  return scales;
}
