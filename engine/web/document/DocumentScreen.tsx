import { DownloadOutlined } from '@ant-design/icons';
import { Button, Checkbox, Select } from 'antd';
import { type ReactNode, useState } from 'react';
import { useParams, useSearchParams } from 'react-router-dom';
import { displayValue } from '../../schema/field-types/index.ts';
import { withParams } from '../../schema/url.ts';
import { DOCUMENTS, type DocumentView } from '../../schema/view/document-view.ts';
import { download } from '../jobs/download.ts';
import { t } from '../language.ts';
import { PrintLayout } from '../print/PrintLayout.tsx';
import { useGet } from '../useRequest.ts';
import { useTitle } from '../useTitle.ts';
import { DocumentSheet } from './DocumentSheet.tsx';

export default function DocumentScreen(): ReactNode {
  const { group, page, action } = useParams();
  const [address, setAddress] = useSearchParams();
  // A reveal is logged, so it is not in the URL, where a link or a reload would repeat it.
  const [isRevealed, setRevealed] = useState(false);
  const Id = address.get('Id') ?? '';
  const urlOf = (params: { Version?: string | number; Format?: string }): string =>
    withParams(
      `${DOCUMENTS}/${[group, page, action].map((each = '') => encodeURIComponent(each)).join('/')}`,
      {
        Id,
        Reveal: isRevealed || undefined,
        ...params,
      },
    );
  const request = useGet<DocumentView>(urlOf({ Version: address.get('Version') ?? undefined }));
  const { data } = request;
  // The browser suggests the page's title as the name of a PDF file.
  useTitle(data?.title);

  const toolbar = data && (
    <>
      <Button
        icon={<DownloadOutlined aria-hidden />}
        onClick={() => void download(urlOf({ Version: data.version, Format: 'docx' }))}
      >
        {t('另存为 Word')}
      </Button>
      {data.versions.length > 1 && (
        <Select
          aria-label={t('版本')}
          popupMatchSelectWidth={false}
          value={data.version}
          options={data.versions.map(({ version, issuedAt }) => ({
            value: version,
            label: t('第 {version} 版，{time} 签发', {
              version,
              time: displayValue(issuedAt, { type: 'instant' }),
            }),
          }))}
          onChange={(version) => setAddress({ Id, Version: String(version) })}
        />
      )}
      {data.isRevealable && (
        <Checkbox checked={isRevealed} onChange={({ target }) => setRevealed(target.checked)}>
          {t('个人信息不打码，并记入日志')}
        </Checkbox>
      )}
    </>
  );
  return (
    <PrintLayout request={request} toolbar={toolbar}>
      {data && <DocumentSheet document={data} />}
    </PrintLayout>
  );
}
