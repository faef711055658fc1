import { DownloadOutlined, FileExcelOutlined } from '@ant-design/icons';
import { App, Button, Upload } from 'antd';
import type { ReactNode } from 'react';
import { UPLOAD_LIMITS } from '../../schema/protocol.ts';
import { ValueInput } from '../inputs/ValueInput.tsx';
import { t } from '../language.ts';
import type { ImportState, ImportAction } from './useImport.ts';

/** The file picker, and the inputs whose values apply to every imported row. */
export function ImportSource({
  action,
  settings,
  change,
  downloadTemplate,
  isCommitting,
}: { action: ImportAction } & ImportState): ReactNode {
  const { message } = App.useApp();
  const { megabytes, rows } = UPLOAD_LIMITS;
  const choose = (file: File): false => {
    if (file.size > megabytes * 2 ** 20)
      void message.error(t('文件超过 {limit} MB，请拆分后分批导入', { limit: megabytes }));
    // A copy, so that what is imported is what was previewed even if the file is saved again meanwhile.
    else
      void file.arrayBuffer().then((bytes) =>
        change({
          file: new File([bytes], file.name),
          mapping: {},
          sheet: undefined,
          skipHidden: undefined,
          issue: false,
        }),
      );
    return false;
  };
  return (
    <>
      <div className="buttons import-line">
        {action.given.map((input) => (
          <div key={input.name} className="filter shared-value">
            <label htmlFor={`given-${input.name}`}>{input.title}</label>
            <div className="value-input">
              <ValueInput
                id={`given-${input.name}`}
                input={{ ...input, placeholder: t('请先选择') }}
                disabled={isCommitting}
                value={settings.given[input.name]}
                onChange={(value) => change({ given: { ...settings.given, [input.name]: value } })}
              />
            </div>
          </div>
        ))}
        <Button type="link" icon={<DownloadOutlined aria-hidden />} onClick={downloadTemplate}>
          {t('下载模板')}
        </Button>
      </div>
      <Upload.Dragger
        className="import-drop"
        accept=".xlsx,.xls,.csv,.txt,.tsv"
        showUploadList={false}
        disabled={isCommitting}
        beforeUpload={choose}
      >
        <FileExcelOutlined aria-hidden />{' '}
        <strong>{settings.file?.name ?? t('点击选择文件，或拖到这里')}</strong>
        <div className="muted">
          {t('可以直接使用现有的表格：.xlsx、.xls 或 .csv，不超过 {megabytes} MB、{rows} 行', {
            megabytes,
            rows,
          })}
        </div>
      </Upload.Dragger>
    </>
  );
}
