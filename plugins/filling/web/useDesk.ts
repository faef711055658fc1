/** One cylinder's way across the desk: scan, check, fill, check again. Its components only draw. */
import { useState } from 'react';
import type { Values } from '../../../engine/schema/json.ts';
import { withParams } from '../../../engine/schema/url.ts';
import { useApi } from '../../../engine/web/api.ts';
import { useOnceAtATime } from '../../../engine/web/useOnceAtATime.ts';
import { DESK, type Permit, type UploadReply } from '../protocol.ts';
import type { Verdict } from '../verdicts.ts';

export type Step = 'scan' | 'before' | 'fill' | 'after';

interface Visit {
  barcode: string;
  permit: Permit;
  /** Makes its records' guids, so that sending one again after a lost answer stores nothing twice. */
  guid: string;
  /** Those of its filling, once that is recorded. */
  verdicts?: Verdict[];
  hasFailedCheck?: boolean;
}

export interface Desk {
  step: Step;
  /** The cylinder in hand, or else the last one. */
  visit?: Visit;
  error?: Error;
  isBusy: boolean;
  scan: (barcode: string) => void;
  check: (values: Values) => void;
  fill: (values: Values) => void;
  abandon: () => void;
}

export function useDesk(operatorName: string, onFilled: () => void): Desk {
  const api = useApi();
  const [{ step, visit }, setState] = useState<{ step: Step; visit?: Visit }>({ step: 'scan' });
  const [error, setError] = useState<Error>();
  const [run, isBusy] = useOnceAtATime(async (work: () => Promise<void>) => {
    setError(undefined);
    await work().catch(setError);
  });
  const record = async (path: string, values: Values): Promise<Verdict[]> => {
    const records = [{ ...values, cylinderBarcode: visit?.barcode, operatorName }];
    const [result] = (await api.call<UploadReply>(`${DESK}/${path}`, { method: 'POST', data: { records } }))
      .results;
    if (!result || result.status === 'refused') throw new Error(result?.Message);
    return result.verdicts;
  };
  return {
    step,
    visit,
    error,
    isBusy,
    scan: (barcode) =>
      run(async () => {
        // The last cylinder's green light must not stand beside this one if the call fails.
        setState({ step: 'scan' });
        const permit = await api.call<Permit>(withParams(`${DESK}/permit`, { barcode }));
        const guid = crypto.getRandomValues(new Uint32Array(4)).join('-');
        setState({ step: permit.allowed ? 'before' : 'scan', visit: { barcode, permit, guid } });
      }),
    check: (values) =>
      run(async () => {
        if (!visit) return;
        await record('checks', { ...values, stage: step, guid: `${visit.guid}-${step}` });
        setState({
          step: step === 'before' && values.passed ? 'fill' : 'scan',
          visit: { ...visit, hasFailedCheck: !values.passed },
        });
      }),
    fill: (values) =>
      run(async () => {
        if (!visit) return;
        const { spec, mediumName } = visit.permit.cylinder ?? {};
        const verdicts = await record('fillings', {
          ...values,
          cylinderSpec: spec,
          mediumName,
          fillingGuid: visit.guid,
        });
        setState({ step: 'after', visit: { ...visit, verdicts } });
        onFilled();
      }),
    abandon() {
      setError(undefined);
      setState({ step: 'scan' });
    },
  };
}
