import { Button, Checkbox, Radio } from 'antd';
import { mapValues } from 'lodash-es';
import { type ReactNode, useState } from 'react';
import { SearchForm, t } from 'qiping/web';
import type { Desk } from './useDesk.ts';

const ITEMS = { appearance: '瓶体完好', marking: '标志清晰', valve: '瓶阀完好', tightness: '无泄漏' };
const DISPOSALS = { isolate: '隔离', repair: '维修', inspect: '送检', drain: '抽残或卸压', scrap: '报废' };

/** Every item starts as passed, so a good cylinder needs one key press. After a failed check, each must be ticked. */
export function CheckStep({ desk }: { desk: Desk }): ReactNode {
  const isRecheck = desk.step === 'before' && Boolean(desk.scanned?.permit.failedCheckTime);
  const [items, setItems] = useState(mapValues(ITEMS, () => !isRecheck));
  const [disposeMethod, setDisposeMethod] = useState('isolate');
  const passed = Object.values(items).every(Boolean);
  return (
    <SearchForm
      className="desk-step"
      onSearch={() => desk.check({ ...items, passed, disposeMethod: passed ? null : disposeMethod })}
    >
      <div className="buttons">
        {Object.entries(ITEMS).map(([name, title]) => (
          <Checkbox
            key={name}
            checked={items[name as keyof typeof ITEMS]}
            onChange={({ target }) => setItems({ ...items, [name]: target.checked })}
          >
            {t(title)}
          </Checkbox>
        ))}
      </div>
      {!passed && (
        <Radio.Group
          name="disposeMethod"
          aria-label={t('处置方式')}
          value={disposeMethod}
          options={Object.entries(DISPOSALS).map(([value, title]) => ({ value, label: t(title) }))}
          onChange={({ target }) => setDisposeMethod(String(target.value))}
        />
      )}
      <Button autoFocus data-first type="primary" size="large" danger={!passed} htmlType="submit">
        {passed ? t('检查合格') : t('检查不合格')}
      </Button>
    </SearchForm>
  );
}
