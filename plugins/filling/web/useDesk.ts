/** One cylinder's way across the desk: scan, check, fill, check again. Its components only draw. */
import { useRef, useState } from 'react';
import { t, useApi, useAsyncAction, type Values, withParams } from 'qiping/web';
import { DESK, type Permit, type RecordResult, type UploadReply } from '../protocol.ts';
import type { Verdict } from '../verdicts.ts';

/** `conflict`: an answer was lost, and the filling has been sent again with other readings than were stored. */
export type Step = 'scan' | 'before' | 'fill' | 'conflict' | 'after';

interface Visit {
  barcode: string;
  permit: Permit;
  /** Makes its records' guids, so that sending one again after a lost answer stores nothing twice. */
  guid: string;
  /** Those of its filling, once that is recorded. */
  verdicts?: Verdict[];
  hasFailedCheck?: boolean;
  /** The readings that were not stored, and the answer to them. */
  conflict?: { values: Values; result: RecordResult };
}

interface State {
  step: Step;
  /** The cylinder in hand, or else the last one. */
  visit?: Visit;
  /** The barcode whose permit is awaited. */
  asking?: string;
  /** What has become of a scan that came at the wrong moment, or what is left to do. */
  notice?: string;
  error?: Error;
}

export interface Desk extends State {
  scan: (barcode: string) => void;
  check: (values: Values) => void;
  fill: (values: Values) => void;
  /** Ends a conflict: the stored readings stand alone, or the new ones are recorded beside them. */
  keepStored: () => void;
  recordAgain: () => void;
  abandon: () => void;
}

const newGuid = (): string => crypto.getRandomValues(new Uint32Array(4)).join('-');

/** A cylinder that is refused for nothing but its last check may be checked again. */
export function needsRecheck({ allowed, findings }: Permit): boolean {
  return (
    !allowed && findings.every(({ reason, response }) => response === 'warn' || reason === 'failedCheck')
  );
}

export function useDesk(operatorName: string, onFilled: () => void): Desk {
  const api = useApi();
  const [state, setState] = useState<State>({ step: 'scan' });
  const { step, visit, asking } = state;
  const amend = (changes: Partial<State>): void => setState((current) => ({ ...current, ...changes }));
  // It rises with each scan and each Esc, so that a late answer about another cylinder is dropped.
  const turn = useRef(0);
  const scannedWhileSaving = useRef<string>();

  const permitFor = (barcode: string): Promise<Permit> => api.call(withParams(`${DESK}/permit`, { barcode }));
  const ask = async (barcode: string, notice?: string): Promise<void> => {
    const own = ++turn.current;
    // The last cylinder's green light must not stand beside this one.
    setState({ step: 'scan', asking: barcode, notice });
    const next = await permitFor(barcode).then(
      (permit): State => ({
        step: permit.allowed || needsRecheck(permit) ? 'before' : 'scan',
        visit: { barcode, permit, guid: newGuid() },
      }),
      (error: Error): State => ({ step: 'scan', error }),
    );
    if (own === turn.current) setState({ ...next, notice });
  };
  const turnAway = (barcode: string): void =>
    amend({ notice: t('请先完成这只气瓶的检查和充装，再重新扫描 {barcode}', { barcode }) });

  const [save, isSaving] = useAsyncAction(async (work: (visit: Visit) => Promise<State>) => {
    if (!visit) return;
    const own = turn.current;
    amend({ error: undefined, notice: undefined });
    const next = await work(visit).catch((error: Error): State => ({ step, visit, error }));
    const scanned = scannedWhileSaving.current;
    scannedWhileSaving.current = undefined;
    if (own !== turn.current) return amend({ error: next.error });
    setState(next);
    if (scanned && next.step === 'scan') void ask(scanned);
    else if (scanned) turnAway(scanned);
  });
  const record = async (path: string, { barcode }: Visit, values: Values): Promise<RecordResult> => {
    const records = [{ ...values, cylinderBarcode: barcode, operatorName }];
    const { results } = await api.call<UploadReply>(`${DESK}/${path}`, { method: 'POST', data: { records } });
    const [result] = results;
    if (!result || (result.status === 'refused' && !result.changed)) throw new Error(result?.Message);
    return result;
  };

  const check = async (current: Visit, values: Values): Promise<State> => {
    const send = (guid: string): Promise<RecordResult> =>
      record('checks', current, { ...values, stage: step, guid });
    // The latest check is the one that counts, so a corrected one is simply added.
    if ((await send(`${current.guid}-${step}`)).changed) await send(newGuid());
    if (step === 'after' || !values.passed)
      return { step: 'scan', visit: { ...current, hasFailedCheck: !values.passed } };
    const permit = current.permit.allowed
      ? { ...current.permit, failedCheckTime: null }
      : await permitFor(current.barcode);
    return { step: permit.allowed ? 'fill' : 'scan', visit: { ...current, permit } };
  };
  const fill = async (current: Visit, values: Values, fillingGuid = current.guid): Promise<State> => {
    const { spec: cylinderSpec, mediumName } = current.permit.cylinder ?? {};
    // Also after a lost answer, the list shows what is stored.
    const result = await record('fillings', current, {
      ...values,
      cylinderSpec,
      mediumName,
      fillingGuid,
    }).finally(onFilled);
    return result.changed
      ? { step: 'conflict', visit: { ...current, conflict: { values, result } } }
      : { step: 'after', visit: { ...current, conflict: undefined, verdicts: result.verdicts } };
  };

  return {
    ...state,
    scan(barcode) {
      const isReplacing = asking !== undefined && asking !== barcode;
      if (step === 'scan')
        void ask(
          barcode,
          isReplacing ? t('已改查后扫的这只，{barcode} 请重新扫描', { barcode: asking }) : undefined,
        );
      else if (isSaving && !scannedWhileSaving.current) scannedWhileSaving.current = barcode;
      else turnAway(barcode);
    },
    check: (values) => save((current) => check(current, values)),
    fill: (values) => save((current) => fill(current, values)),
    keepStored: () =>
      setState({
        step: 'after',
        visit: visit && { ...visit, conflict: undefined, verdicts: visit.conflict?.result.verdicts },
      }),
    recordAgain: () =>
      save(async (current) => ({
        ...(await fill(current, current.conflict?.values ?? {}, `${current.guid}-again`)),
        notice: t('这只气瓶现在有两条记录，请在充装记录中作废先前的一条'),
      })),
    abandon() {
      turn.current++;
      setState({ step: 'scan' });
    },
  };
}
