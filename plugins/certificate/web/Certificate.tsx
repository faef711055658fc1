import { EyeOutlined } from '@ant-design/icons';
import { Alert, Button } from 'antd';
import { compact, uniq } from 'lodash-es';
import { type ReactNode, useCallback, useState } from 'react';
import { useSearchParams } from 'react-router-dom';
import {
  PrintLayout,
  publicApi,
  RuledTable,
  ShrinkToFit,
  signedInApi,
  t,
  UrlQrCode,
  useAppState,
  useRequest,
  withParams,
} from 'qiping/web';
import { CERTIFICATE_DETAIL, type CertificateDetail } from '../protocol.ts';
import './certificate.css';

function Watermarks({ CertApplication: { IsCancelled } }: CertificateDetail): ReactNode {
  const { site } = useAppState();
  return (
    <>
      {IsCancelled && <div className="watermark">{t('已注销')}</div>}
      {site.demo && <p className="demo-note">{t('演示数据')}</p>}
    </>
  );
}

function CertificateSheet(detail: CertificateDetail): ReactNode {
  const { CertApplication: application, Cylinders, Address } = detail;
  const lines = {
    [t('使用单位名称')]: application.UseCompanyName,
    [t('使用单位地址')]: application.UseCompanyAddress,
    [t('设备种类')]: t(application.DeviceZL ?? ''),
    [t('设备类别')]: t(application.DeviceType ?? ''),
    [t('设备品种')]: t(application.CylinderType ?? ''),
    [t('单位内编号')]: application.InsideNo,
    [t('设备代码')]: application.DeviceNo,
    [t('产品编号')]:
      Cylinders.length > 2
        ? t('{first} 等 {count} 只，见第二页', {
            first: Cylinders[0]?.ProductNo ?? '',
            count: Cylinders.length,
          })
        : application.ManufacturingNo,
  };
  return (
    <section className="sheet certificate">
      <Watermarks {...detail} />
      <div className="frame">
        <h1>{t('特种设备使用登记证')}</h1>
        <p className="number">{t('编号：{number}', { number: application.CertificateNo ?? '' })}</p>
        <p className="preamble">
          {t('按照《中华人民共和国特种设备安全法》的规定，依据特种设备安全技术规范的要求，予以使用登记。')}
        </p>
        <ShrinkToFit>
          <dl>
            {Object.entries(lines).map(([title, value]) => (
              <div key={title}>
                <dt>{title}</dt>
                <dd>{value ?? '—'}</dd>
              </div>
            ))}
          </dl>
        </ShrinkToFit>
        <div className="issue">
          <figure>
            <UrlQrCode address={Address} />
            <figcaption>{t('扫码查验')}</figcaption>
          </figure>
          <div>
            <p>{t('登记机关：{name}', { name: application.IssuingAuthority ?? '' })}</p>
            <p>{t('发证日期：{day}', { day: application.CertificateDate ?? '' })}</p>
            {application.IsCancelled && <p>{t('注销日期：{day}', { day: application.CancelDate ?? '' })}</p>}
          </div>
        </div>
        <p className="terms">{t('本证在气瓶定期检验合格的有效期内有效。')}</p>
      </div>
    </section>
  );
}

function RegistrationFormSheet(detail: CertificateDetail): ReactNode {
  const { CertApplication: application, Cylinders } = detail;
  const distinctValues = (key: 'ProductName' | 'Medium' | 'WorkPressure' | 'Cubage', unit = ''): string =>
    uniq(compact(Cylinders.map((each) => each[key])))
      .map((value) => `${value}${unit}`)
      .join(t('、'));
  return (
    <section className="sheet certificate registration-form">
      <Watermarks {...detail} />
      <h2>{t('车用气瓶使用登记表')}</h2>
      <p className="number">{t('编号：{number}', { number: application.CertificateNo ?? '' })}</p>
      <ShrinkToFit>
        <h3>{t('设备基本情况')}</h3>
        <RuledTable
          lines={[
            {
              [t('设备品种')]: t(application.CylinderType ?? ''),
              [t('产品名称')]: distinctValues('ProductName'),
            },
            { [t('气瓶数量')]: Cylinders.length, [t('充装介质')]: distinctValues('Medium') },
            {
              [t('公称工作压力')]: distinctValues('WorkPressure', ' MPa'),
              [t('容积')]: distinctValues('Cubage', ' L'),
            },
            {
              [t('施工单位')]: application.ConstructionCompany,
              [t('监督检验机构')]: application.SupervisionOrg,
            },
          ]}
        />
        <h3>{t('气瓶清单')}</h3>
        <table className="ruled cylinders">
          <thead>
            <tr>
              {[t('序号'), t('制造单位'), t('制造年月'), t('产品编号'), t('自编号')].map((title) => (
                <th key={title} scope="col">
                  {title}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {Cylinders.map(({ ManufactureName, ProductionDate, ProductNo, OwnedNo }, index) => (
              <tr key={index}>
                {[index + 1, ManufactureName, ProductionDate, ProductNo, OwnedNo].map((value, column) => (
                  <td key={column}>{value ?? '—'}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
        <h3>{t('使用单位情况')}</h3>
        <RuledTable
          lines={[
            { [t('使用单位名称')]: application.UseCompanyName },
            { [t('使用单位地址')]: application.UseCompanyAddress },
            {
              [t('统一社会信用代码')]: application.UseCompanyIdentityCard,
              [t('邮政编码')]: application.ZipCode,
            },
            { [t('车牌号')]: application.PlateNumber, [t('车辆识别代号')]: application.Vin },
            { [t('车辆登记日期')]: application.StartDate, [t('固定电话')]: application.Tel },
            { [t('安全管理员')]: application.SecurityAdmin, [t('手机号')]: application.MobilePhone },
          ]}
        />
      </ShrinkToFit>
    </section>
  );
}

/** Whether the certificate is still valid, which is what someone who scans the paper copy wants to know first. */
function validityAlert({ CertApplication: application, UnfitCount }: CertificateDetail): {
  type: 'error' | 'warning' | 'success';
  message: string;
} {
  if (application.IsCancelled)
    return {
      type: 'error',
      message: t('这张登记证已于 {day} 注销，不再有效', { day: application.CancelDate ?? '' }),
    };
  if (UnfitCount > 0)
    return {
      type: 'warning',
      message: t('证上有 {count} 只气瓶现已超期、不在用或在黑名单上，不能充装', { count: UnfitCount }),
    };
  return {
    type: 'success',
    message: t('这张登记证是为 {plate} 签发的，现在有效', { plate: application.PlateNumber ?? '' }),
  };
}

/** Anybody who has the link sees the masked copy. Whoever may reveal its personal details can ask for the full one. */
export default function Certificate(): ReactNode {
  const [searchParams] = useSearchParams();
  const api = useAppState().session ? signedInApi : publicApi;
  const [isRevealed, setRevealed] = useState(false);
  const url = withParams(CERTIFICATE_DETAIL, {
    RegisterId: searchParams.get('k') || '-',
    Reveal: isRevealed || undefined,
  });
  const request = useRequest(
    useCallback((signal: AbortSignal) => api.call<CertificateDetail>(url, { signal }), [api, url]),
  );
  const { data } = request;
  const toolbar = data?.MayReveal && data.IsMasked && (
    <Button icon={<EyeOutlined aria-hidden />} title={t('查看会记入日志')} onClick={() => setRevealed(true)}>
      {t('显示完整信息')}
    </Button>
  );

  return (
    <PrintLayout request={request} toolbar={toolbar}>
      {data && (
        <>
          <Alert className="notice" showIcon {...validityAlert(data)} />
          <CertificateSheet {...data} />
          <RegistrationFormSheet {...data} />
        </>
      )}
    </PrintLayout>
  );
}
