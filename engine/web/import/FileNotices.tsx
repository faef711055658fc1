import { Alert, Checkbox, Radio } from 'antd';
import type { ReactNode } from 'react';
import type { ImportReply } from '../../schema/view/views.ts';
import { t } from '../language.ts';
import type { ImportState } from './useImport.ts';

export function SheetChoice({
  names,
  chosen,
  change,
}: { names: string[]; chosen?: string } & Pick<ImportState, 'change'>): ReactNode {
  return (
    <div className="buttons import-line">
      {t('要导入的工作表')}
      <Radio.Group
        options={[...names].sort()}
        value={chosen}
        onChange={({ target }) => change({ sheet: String(target.value), mapping: {} })}
      />
    </div>
  );
}

/**
 * Warns about the file's hidden rows and other sheets. After an import, the user can pick another sheet of the same
 * file.
 */
export function FileNotices({
  reply: { notices, hiddenRows, sheet = '', otherSheets },
  isDone,
  settings,
  change,
}: { reply: ImportReply; isDone: boolean } & Pick<ImportState, 'settings' | 'change'>): ReactNode {
  if (!notices) return null;
  return (
    <>
      <Alert
        className="import-line"
        showIcon
        type="warning"
        message={notices.map((notice) => (
          <div key={notice}>{notice}</div>
        ))}
      />
      {hiddenRows && !isDone && (
        <Checkbox
          className="import-line"
          checked={settings.skipHidden}
          onChange={({ target }) => change({ skipHidden: target.checked })}
        >
          {t('略过被隐藏或筛选掉的行')}
        </Checkbox>
      )}
      {otherSheets && (
        <SheetChoice names={[sheet, ...otherSheets.map(({ name }) => name)]} chosen={sheet} change={change} />
      )}
    </>
  );
}
