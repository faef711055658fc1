import { zipObject } from 'lodash-es';
import { type ReactNode, useCallback } from 'react';
import { useSearchParams } from 'react-router-dom';
import {
  type Api,
  isEmpty,
  PrintLayout,
  type Row,
  RuledTable,
  t,
  useApi,
  useRequest,
  withParams,
} from 'qiping/web';
import { CONDEMNED } from '../../archive/index.ts';
import './report.css';

const DETAIL_URL = '/swagger/CylinderInspectionRecord/printDetail';
const SIGNERS = ['inspector', 'auditor', 'approver'];

interface SignedReport {
  row: Row;
  /** The URL of each signer's signature image. */
  signatures: Record<string, string | undefined>;
}

async function loadReport(api: Api, Id: string, signal: AbortSignal): Promise<SignedReport> {
  const row = await api.call<Row>(withParams(DETAIL_URL, { Id }), { signal });
  const signatures = SIGNERS.map(async (signer) => {
    const FileColumn = `${signer}Signature`;
    return row[FileColumn]
      ? URL.createObjectURL(
          await api.blob(withParams(DETAIL_URL, { Id, FileRow: Id, FileColumn }), { signal }),
        )
      : undefined;
  });
  return { row, signatures: zipObject(SIGNERS, await Promise.all(signatures)) };
}

function ReportSheet({ row, signatures }: SignedReport): ReactNode {
  const text = (name: string, unit = ''): string =>
    isEmpty(row[name]) ? '' : `${String(row[name])} ${unit}`.trim();
  const titles = { inspector: t('检验员'), auditor: t('审核人'), approver: t('批准人') };
  return (
    <section className="sheet inspection-report">
      {row.state !== 'effective' && (
        <div className="watermark">{row.state === 'voided' ? t('已作废') : t('未经批准')}</div>
      )}
      <h2>{text('stationName')}</h2>
      <h1>{t('车用气瓶定期检验报告')}</h1>
      <p className="number">{t('编号：{number}', { number: text('reportCode') })}</p>
      <RuledTable
        lines={[
          { [t('使用单位')]: text('departmentName'), [t('车牌号')]: text('plateNum') },
          { [t('气瓶条码')]: text('cylinderBarcode'), [t('出厂编号')]: text('serialNumber') },
          { [t('气瓶品种')]: text('typeName'), [t('充装介质')]: text('mediumName') },
          { [t('制造单位')]: text('vendorName'), [t('制造年月')]: text('makeDate') },
        ]}
      />
      <h3>{t('检验项目')}</h3>
      <RuledTable
        lines={[
          { [t('缠绕层检查')]: text('windingLayer'), [t('金属部分检查')]: text('metal') },
          { [t('瓶口螺纹检查')]: text('thread'), [t('无损检测')]: text('nondestructive') },
          { [t('水压试验')]: text('hydrostatic'), [t('水压试验压力')]: text('waterTestPressure', 'MPa') },
          { [t('瓶阀检验')]: text('bottleValve'), [t('瓶阀型号')]: text('valveTypeName') },
          {
            [t('气密性试验')]: text('airTightness'),
            [t('气密性试验压力')]: text('tightnessTestPressure', 'MPa'),
          },
          {
            [t('实测容积')]: text('realVolume', 'L'),
            [t('残余变形率')]: text('residualDefomationRate', '%'),
          },
          { [t('实测最小壁厚')]: text('realMinThickness', 'mm') },
        ]}
      />
      <h3>{t('检验结论')}</h3>
      <RuledTable
        lines={[
          {
            [t('检验结论')]: <strong>{row.result === CONDEMNED ? t('判废') : t('合格')}</strong>,
            [t('检验日期')]: text('inspectionDay'),
          },
          row.result === CONDEMNED
            ? { [t('判废原因')]: text('scrapSentencedReason'), [t('处理方式')]: text('processingMethod') }
            : { [t('下次检验日期')]: text('nextInspectionDate') },
        ]}
      />
      <div className="signers">
        {Object.entries(titles).map(([signer, title]) => (
          <figure key={signer}>
            <div>
              {signatures[signer] && <img src={signatures[signer]} alt={t('{title}签名', { title })} />}
            </div>
            <figcaption>
              {t('{title}：{message}', { title, message: text(`${signer}Name`) })}
              <br />
              {text(`${signer}Time`).slice(0, 10)}
            </figcaption>
          </figure>
        ))}
      </div>
    </section>
  );
}

export default function Report(): ReactNode {
  const api = useApi();
  const id = useSearchParams()[0].get('Id') ?? '';
  const request = useRequest(useCallback((signal: AbortSignal) => loadReport(api, id, signal), [api, id]));
  return <PrintLayout request={request}>{request.data && <ReportSheet {...request.data} />}</PrintLayout>;
}
