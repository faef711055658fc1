/** The desk's state for one cylinder: scan, check, fill and check again. The components only render it. */
import { useRef, useState } from 'react';
import { t, useApi, useAsyncAction, type Values, withParams } from 'qiping/web';
import { DESK, type Permit, type RecordResult, type UploadReply } from '../protocol.ts';
import type { Verdict } from '../verdicts.ts';

/**
 * `conflict` means that a response was lost, and the filling was resent with readings that differ from the stored
 * ones.
 */
export type Step = 'scan' | 'before' | 'fill' | 'conflict' | 'after';

interface ScannedCylinder {
  barcode: string;
  permit: Permit;
  /** The base of its records' guids, so that resending one after a lost response stores no duplicate. */
  guid: string;
  /** The verdicts on its filling, once that is recorded. */
  verdicts?: Verdict[];
  hasFailedCheck?: boolean;
  /** The readings that were not stored, and the server's response to them. */
  conflict?: { values: Values; result: RecordResult };
}

interface State {
  step: Step;
  /** The current cylinder, or else the last one. */
  scanned?: ScannedCylinder;
  /** The barcode whose permit is being fetched. */
  pendingBarcode?: string;
  /** Tells the clerk what happened to a scan made at the wrong moment, or what is left to do. */
  notice?: string;
  error?: Error;
}

export interface Desk extends State {
  scan: (barcode: string) => void;
  check: (values: Values) => void;
  fill: (values: Values) => void;
  /** The two ways to resolve a conflict: keep only the stored readings, or record the new ones as well. */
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
  const { step, scanned, pendingBarcode } = state;
  const update = (changes: Partial<State>): void => setState((current) => ({ ...current, ...changes }));
  // Incremented by each scan and each Esc, so that a late response about another cylinder is ignored.
  const latestScanId = useRef(0);
  const scannedWhileSaving = useRef<string>();

  const fetchPermit = (barcode: string): Promise<Permit> =>
    api.call(withParams(`${DESK}/permit`, { barcode }));
  const lookUp = async (barcode: string, notice?: string): Promise<void> => {
    const scanId = ++latestScanId.current;
    // Clear the previous cylinder's permit, so that it is not mistaken for this one's.
    setState({ step: 'scan', pendingBarcode: barcode, notice });
    const next = await fetchPermit(barcode).then(
      (permit): State => ({
        step: permit.allowed || needsRecheck(permit) ? 'before' : 'scan',
        scanned: { barcode: permit.barcode, permit, guid: newGuid() },
      }),
      (error: Error): State => ({ step: 'scan', error }),
    );
    if (scanId === latestScanId.current) setState({ ...next, notice });
  };
  const rejectScan = (barcode: string): void =>
    update({ notice: t('请先完成这只气瓶的检查和充装，再重新扫描 {barcode}', { barcode }) });

  const [save, isSaving] = useAsyncAction(async (work: (scanned: ScannedCylinder) => Promise<State>) => {
    if (!scanned) return;
    const scanId = latestScanId.current;
    update({ error: undefined, notice: undefined });
    const next = await work(scanned).catch((error: Error): State => ({ step, scanned, error }));
    const queuedBarcode = scannedWhileSaving.current;
    scannedWhileSaving.current = undefined;
    if (scanId !== latestScanId.current) return update({ error: next.error });
    setState(next);
    if (queuedBarcode && next.step === 'scan') void lookUp(queuedBarcode);
    else if (queuedBarcode) rejectScan(queuedBarcode);
  });
  const record = async (
    path: string,
    { barcode }: ScannedCylinder,
    values: Values,
  ): Promise<RecordResult> => {
    const records = [{ ...values, cylinderBarcode: barcode, operatorName }];
    const { results } = await api.call<UploadReply>(`${DESK}/${path}`, { method: 'POST', data: { records } });
    const [result] = results;
    if (!result || (result.status === 'refused' && !result.changed)) throw new Error(result?.Message);
    return result;
  };

  const check = async (current: ScannedCylinder, values: Values): Promise<State> => {
    const send = (guid: string): Promise<RecordResult> =>
      record('checks', current, { ...values, stage: step, guid });
    // The latest check is the one that counts, so a corrected one is simply added.
    if ((await send(`${current.guid}-${step}`)).changed) await send(newGuid());
    if (step === 'after' || !values.passed)
      return { step: 'scan', scanned: { ...current, hasFailedCheck: !values.passed } };
    const permit = current.permit.allowed
      ? { ...current.permit, failedCheckTime: null }
      : await fetchPermit(current.barcode);
    return { step: permit.allowed ? 'fill' : 'scan', scanned: { ...current, permit } };
  };
  const fill = async (
    current: ScannedCylinder,
    values: Values,
    fillingGuid = current.guid,
  ): Promise<State> => {
    const { spec: cylinderSpec, mediumName } = current.permit.cylinder ?? {};
    // Reload the list even if the response is lost, because the filling may have been stored.
    const result = await record('fillings', current, {
      ...values,
      cylinderSpec,
      mediumName,
      fillingGuid,
    }).finally(onFilled);
    return result.changed
      ? { step: 'conflict', scanned: { ...current, conflict: { values, result } } }
      : { step: 'after', scanned: { ...current, conflict: undefined, verdicts: result.verdicts } };
  };

  return {
    ...state,
    scan(barcode) {
      const isReplacing = pendingBarcode !== undefined && pendingBarcode !== barcode;
      if (step === 'scan')
        void lookUp(
          barcode,
          isReplacing ? t('已改查后扫的这只，{barcode} 请重新扫描', { barcode: pendingBarcode }) : undefined,
        );
      else if (isSaving && !scannedWhileSaving.current) scannedWhileSaving.current = barcode;
      else rejectScan(barcode);
    },
    check: (values) => save((current) => check(current, values)),
    fill: (values) => save((current) => fill(current, values)),
    keepStored: () =>
      setState({
        step: 'after',
        scanned: scanned && { ...scanned, conflict: undefined, verdicts: scanned.conflict?.result.verdicts },
      }),
    recordAgain: () =>
      save(async (current) => ({
        ...(await fill(current, current.conflict?.values ?? {}, `${current.guid}-again`)),
        notice: t('这只气瓶现在有两条记录，请在充装记录中作废先前的一条'),
      })),
    abandon() {
      latestScanId.current++;
      setState({ step: 'scan' });
    },
  };
}
