import { map, pickBy, round } from 'lodash-es';
import type { ReactNode } from 'react';
import { displayValue, t, type ValueKind } from 'qiping/web';
import { type Desk, needsRecheck } from './useDesk.ts';

function headlineOf({ permit, verdicts, hasFailedCheck, conflict }: NonNullable<Desk['scanned']>): {
  tone: string;
  text: string;
} {
  if (hasFailedCheck) return { tone: 'error', text: t('检查不合格') };
  if (!permit.allowed) return { tone: 'error', text: t('禁止充装') };
  if (conflict) return { tone: 'warning', text: t('修改未保存') };
  if (!verdicts && permit.failedCheckTime) return { tone: 'warning', text: t('上次检查不合格，须复查') };
  if (!verdicts) return { tone: permit.findings.length > 0 ? 'warning' : 'allowed', text: t('可以充装') };
  return verdicts.length > 0
    ? { tone: 'error', text: t('已记录，有异常') }
    : { tone: 'done', text: t('已记录') };
}

/** Shows whether the cylinder may be filled, in type large enough to read from the scale. */
export function PermitCard({
  desk: { scanned, pendingBarcode },
  verdictKind,
}: {
  desk: Desk;
  verdictKind: ValueKind;
}): ReactNode {
  if (!scanned)
    return (
      <div className="permit" role="status">
        <p className="muted">
          {pendingBarcode
            ? t('正在查询 {barcode}', { barcode: pendingBarcode })
            : t('扫码后在这里显示能否充装')}
        </p>
      </div>
    );
  const { barcode, permit, verdicts } = scanned;
  const { cylinder, maxWeight, maxPressure } = permit;
  const { tone, text } = headlineOf(scanned);
  const findings = needsRecheck(permit)
    ? t('上次检查不合格，须复查')
    : map(permit.findings, 'Message').join(t('；'));
  const kg = (weight: number | null | undefined): string | undefined =>
    weight ? `${round(weight, 3)} kg` : undefined;
  const facts = cylinder && {
    [t('白名单豁免')]: permit.exempt && displayValue(permit.exempt, verdictKind),
    [t('气瓶规格')]: cylinder.spec,
    [t('充装介质')]: cylinder.mediumName,
    [t('车牌号')]: cylinder.plateNum,
    [t('下次检验日期')]: cylinder.nextInspectionDate,
    [t('空瓶重量')]: !cylinder.byPressure && kg(cylinder.tare),
    [t('最大充装量')]: kg(maxWeight),
    [t('充后重量上限')]: kg(maxWeight && cylinder.tare && maxWeight + cylinder.tare),
    [t('公称工作压力')]: cylinder.byPressure && maxPressure && `${maxPressure} MPa`,
  };
  return (
    <div className={`permit ${tone}`} role="status">
      <h2>
        {text} <small>{barcode}</small>
      </h2>
      <p className="reasons">{verdicts ? displayValue(verdicts, verdictKind) : findings}</p>
      <dl>
        {Object.entries(pickBy(facts)).map(([title, value]) => (
          <div key={title}>
            <dt>{title}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
    </div>
  );
}
