import { ScanOutlined } from '@ant-design/icons';
import { Alert, Input, Steps } from 'antd';
import { find } from 'lodash-es';
import { type ReactNode, useState } from 'react';
import { ErrorAlert, ListPage, type ListState, type PageView, SearchForm, t, useAppState } from 'qiping/web';
import { CheckStep } from './CheckStep.tsx';
import { ConflictStep } from './ConflictStep.tsx';
import { FillStep } from './FillStep.tsx';
import { PermitCard } from './PermitCard.tsx';
import { type Desk, type Step, useDesk } from './useDesk.ts';
import { focusStep, useScanner } from './useScanner.ts';
import './desk.css';

const STEPS: Record<Exclude<Step, 'conflict'>, string> = {
  scan: '扫码',
  before: '充前检查',
  fill: '充装',
  after: '充后检查',
};

function ScanStep({ desk }: { desk: Desk }): ReactNode {
  const [barcode, setBarcode] = useState('');
  const submit = (): void => {
    if (barcode.trim() === '') return;
    desk.scan(barcode.trim());
    setBarcode('');
  };
  return (
    <SearchForm className="desk-step" onSearch={submit}>
      <Input
        size="large"
        autoFocus
        data-first
        name="barcode"
        autoComplete="off"
        aria-label={t('气瓶条码')}
        placeholder={t('扫描或输入气瓶条码，按回车')}
        prefix={<ScanOutlined aria-hidden />}
        value={barcode}
        onChange={({ target }) => setBarcode(target.value)}
      />
    </SearchForm>
  );
}

function DeskPanel({ page, onFilled }: { page: PageView; onFilled: () => void }): ReactNode {
  const [operatorName, setOperatorName] = useState(useAppState().session?.userName ?? '');
  const desk = useDesk(operatorName, onFilled);
  const { step, scanned, notice, error } = desk;
  useScanner(desk.scan);
  return (
    <section className="panel desk" onKeyDown={({ key }) => key === 'Escape' && desk.abandon()}>
      <div>
        <Steps
          size="small"
          current={Object.keys(STEPS).indexOf(step === 'conflict' ? 'fill' : step)}
          items={Object.values(STEPS).map((title) => ({ title: t(title) }))}
        />
        {step === 'scan' && <ScanStep desk={desk} />}
        {(step === 'before' || step === 'after') && <CheckStep key={step} desk={desk} />}
        {step === 'fill' && scanned && <FillStep desk={desk} permit={scanned.permit} />}
        {step === 'conflict' && <ConflictStep desk={desk} />}
        {notice && <Alert className="notice" type="warning" showIcon message={notice} />}
        <ErrorAlert error={error} />
        <footer>
          <label>
            {t('充装人员')}
            <Input
              value={operatorName}
              maxLength={40}
              onKeyUp={({ key }) => key === 'Enter' && focusStep()}
              onChange={({ target }) => setOperatorName(target.value)}
            />
          </label>
          <span className="muted">{t('回车确认，Tab 换项，空格勾选，Esc 放弃这只气瓶')}</span>
        </footer>
      </div>
      <PermitCard desk={desk} verdictKind={find(page.columns, { type: 'tags' }) ?? { type: 'text' }} />
    </section>
  );
}

/** The screen for a clerk who has a barcode scanner and no connected scale. The page's list is shown below it. */
export default function StationDesk({ page }: { page: PageView }): ReactNode {
  const { session } = useAppState();
  const renderAbove = (list: ListState): ReactNode =>
    session?.isManager ? (
      <Alert className="notice" type="info" showIcon message={t('只有充装单位的用户才能在工作台记录充装')} />
    ) : (
      <DeskPanel page={page} onFilled={list.rows.reload} />
    );
  return <ListPage page={page} renderAbove={renderAbove} />;
}
