import { Checkbox, Select } from 'antd';
import { type ReactNode, useState } from 'react';
import type { ImportLayout } from '../../schema/view/views.ts';
import { t } from '../language.ts';
import type { ImportState } from './useImport.ts';

/** Lets the user say what the columns that were not recognised are, or correct any of them. */
export function ColumnMapping({
  layout,
  settings,
  change,
  showsAll,
}: { layout: ImportLayout; showsAll: boolean } & Pick<ImportState, 'settings' | 'change'>): ReactNode {
  const [wantsAll, setWantsAll] = useState(false);
  const options = [
    { value: '', label: t('不导入') },
    ...layout.fields.map(({ field, title, required }) => ({
      value: field,
      label: title + (required ? ' *' : ''),
    })),
  ];
  const columns = layout.columns.filter(
    ({ field, index }) => showsAll || wantsAll || !field || index in settings.mapping,
  );
  return (
    <>
      <div className="buttons import-line">
        {layout.fields
          .filter(({ issuable }) => issuable)
          .map(({ field, title }) => (
            <Checkbox
              key={field}
              checked={settings.issue}
              onChange={({ target }) => change({ issue: target.checked })}
            >
              {t('为没有{title}的行自动生成', { title })}
            </Checkbox>
          ))}
        {!showsAll && (
          <Checkbox checked={wantsAll} onChange={({ target }) => setWantsAll(target.checked)}>
            {t('显示所有列的对应关系')}
          </Checkbox>
        )}
      </div>
      <div className="mapping">
        {columns.map(({ index, header, field = '' }) => (
          <div key={index}>
            <label htmlFor={`mapping-${index}`} title={header}>
              {header}
            </label>
            <Select
              id={`mapping-${index}`}
              size="small"
              showSearch
              optionFilterProp="label"
              popupMatchSelectWidth={false}
              status={field || index in settings.mapping ? undefined : 'warning'}
              options={options}
              value={settings.mapping[index] ?? field}
              onChange={(name) => change({ mapping: { ...settings.mapping, [index]: name } })}
            />
          </div>
        ))}
      </div>
    </>
  );
}
