import { chunk } from 'lodash-es';
import { type ReactNode, useCallback } from 'react';
import { useLocation } from 'react-router-dom';
import { PrintLayout, t, UrlQrCode, useApi, useRequest } from 'qiping/web';
import { type Label, LABELS } from '../protocol.ts';
import './labels.css';

/** Three across and seven down, as on the common sheets of 70 by 42.3 mm labels. */
const LABELS_PER_SHEET = 21;

/** The cylinders' ids are in the URL's fragment, which is not subject to the server's limit on URL length. */
export default function Labels(): ReactNode {
  const api = useApi();
  const { hash } = useLocation();
  const request = useRequest(
    useCallback(
      (signal: AbortSignal) =>
        api.call<Label[]>(LABELS, { method: 'POST', data: { ids: hash.slice(1).split(',') }, signal }),
      [api, hash],
    ),
  );
  const toolbar = request.data && (
    <span className="muted">
      {t('{count} 张标签；请用 A4 纸、按实际大小打印', { count: request.data.length })}
    </span>
  );
  return (
    <PrintLayout request={request} toolbar={toolbar}>
      {chunk(request.data, LABELS_PER_SHEET).map((labels, index) => (
        <section key={index} className="sheet labels">
          {labels.map(({ id, barcode, address, stationName, mediumName, serialNumber }) => (
            <div key={id} className="label">
              <UrlQrCode address={address} />
              <div>
                <strong>{t('扫码查看气瓶是否安全')}</strong>
                <span>{stationName}</span>
                <span>{mediumName}</span>
                <span>
                  {t('出厂编号')} {serialNumber}
                </span>
              </div>
              <code>{barcode}</code>
            </div>
          ))}
        </section>
      ))}
    </PrintLayout>
  );
}
