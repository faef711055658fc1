import { Alert, Button, Spin, Steps } from 'antd';
import { pickBy } from 'lodash-es';
import { type ReactNode, useCallback, useEffect, useRef, useState } from 'react';
import { parseOperand } from '../../schema/field-types/index.ts';
import { withParams } from '../../schema/url.ts';
import type { FormView } from '../../schema/view/views.ts';
import { useApi } from '../api.ts';
import { Dialog } from '../Dialog.tsx';
import { ErrorAlert } from '../ErrorAlert.tsx';
import { UploadsContext } from '../inputs/FileInput.tsx';
import { t } from '../language.ts';
import { useConfirmedClose } from '../unsaved-input.ts';
import { useRequest } from '../useRequest.ts';
import { BulkProgress } from './Bulk.tsx';
import { isLongForm, isWideInput } from './form-inputs.ts';
import { loadValidator } from './load-validator.ts';
import { RowSummary } from './RowSummary.tsx';
import { SchemaForm } from './SchemaForm.tsx';
import { useWrite, type WriteProps } from './useWrite.ts';
import './form.css';

const FORM_ID = 'action-form';
const NO_PRESET: Record<string, string> = {};

/** A long form uses the dialog's default width, unless a table needs more. */
function dialogWidth(form: FormView | undefined): number | undefined {
  if (form?.tables.some(({ columns }) => columns.length > 6)) return 1280;
  if (form && isLongForm(form)) return undefined;
  return form?.inputs.some(isWideInput) ? 720 : 520;
}

export default function FormDialog(props: WriteProps): ReactNode {
  const { action, ids, isBulk, preset = NO_PRESET, onClose } = props;
  const api = useApi();
  // Preset ids go to the server, which knows their labels and whether the user may pick them.
  const presetIds = pickBy(preset, (text) => /^[1-9]\d{0,14}$/.test(text));
  const url = withParams(action.formUrl ?? '', { ...presetIds, Id: isBulk ? undefined : ids[0] });
  const load = useCallback(async () => {
    const form = await api.call<FormView>(url);
    for (const input of form.inputs) {
      const text = preset[input.name];
      if (!text || input.type === 'ref') continue;
      form.values[input.name] = parseOperand(text, input);
      if (action.locks?.includes(input.name)) Object.assign(input, { locked: text, help: undefined });
    }
    return { form, validator: await loadValidator(form) };
  }, [api, url, preset, action.locks]);
  const { data, error: loadError, reload } = useRequest(load);
  const {
    title,
    submit,
    dryRun,
    dryRunWarnings,
    unconfirmed,
    isBusy,
    progress,
    error,
    isRowOutdated,
    clearFieldErrors,
  } = useWrite(props);
  const [uploads, countUploads] = useState(0);
  const [isChanged, setChanged] = useState(false);
  const cancel = useConfirmedClose(isChanged || uploads > 0, onClose);
  const [step, setStep] = useState(0);
  const steps = data?.form.steps ?? [];
  const hasNextStep = step < steps.length - 1;
  const isDryRun = useRef(false);
  const failure = useRef<HTMLDivElement>(null);
  // The submit button of a long form is at the bottom and the error is at the top, so scroll to the error. If a
  // cell has taken the focus, it is the cell that must be seen.
  useEffect(() => {
    if (!isBusy && failure.current?.hasChildNodes() && !document.activeElement?.closest('td.invalid'))
      failure.current.scrollIntoView({ block: 'nearest' });
  }, [isBusy]);
  const isReady = data !== undefined && uploads === 0;
  const submitText = unconfirmed.length > 0 ? t('仍然提交') : t('提交');
  const dryRunButton = action.trial && !hasNextStep && (
    <Button htmlType="submit" form={FORM_ID} disabled={!isReady} onClick={() => (isDryRun.current = true)}>
      {action.trial}
    </Button>
  );
  return (
    <Dialog
      footer={(_, { CancelBtn, OkBtn }) => (
        <>
          {dryRunButton}
          <CancelBtn />
          {step > 0 && <Button onClick={() => setStep(step - 1)}>{t('上一步')}</Button>}
          <OkBtn />
        </>
      )}
      title={title}
      width={dialogWidth(data?.form)}
      okText={hasNextStep ? t('下一步') : submitText}
      okButtonProps={{
        htmlType: 'submit',
        form: FORM_ID,
        danger: action.danger,
        disabled: !isReady,
        onClickCapture: (event) => {
          isDryRun.current = false;
          // The second half of a double click must not accept warnings, or a step, that nobody has read.
          if (event.detail > 1 && (unconfirmed.length > 0 || steps.length > 1)) event.preventDefault();
        },
      }}
      confirmLoading={isBusy}
      onCancel={cancel}
    >
      <ErrorAlert error={loadError} retry={reload} />
      <div ref={failure}>
        <ErrorAlert error={error} />
        {unconfirmed.length > 0 && (
          <Alert
            className="notice"
            type="warning"
            showIcon
            message={t('尚未保存，请核对以下提示。可以修改，也可以仍然提交')}
            description={unconfirmed.map(({ Message }) => (
              <div key={Message}>{Message}</div>
            ))}
          />
        )}
      </div>
      {progress && <BulkProgress {...progress} />}
      {action.warning && <Alert className="notice" type="warning" showIcon message={action.warning} />}
      {!isRowOutdated && <RowSummary {...props} />}
      {data?.form.notes.map((note) => (
        <Alert key={note} className="notice" type="info" showIcon message={note} />
      ))}
      {steps.length > 1 && (
        <Steps
          className="form-steps"
          size="small"
          responsive={false}
          current={step}
          items={steps.map((each) => ({ title: each.title }))}
          onChange={setStep}
        />
      )}
      {data && (
        <UploadsContext.Provider value={countUploads}>
          <SchemaForm
            id={FORM_ID}
            {...data}
            rowId={isBulk ? undefined : ids[0]}
            step={step}
            onStep={setStep}
            problems={error?.reply.problems}
            onEdit={clearFieldErrors}
            onChanged={setChanged}
            onSubmit={(values) =>
              (isDryRun.current ? dryRun : submit)({ ...values, version: data.form.version })
            }
          />
        </UploadsContext.Provider>
      )}
      {dryRunWarnings.map(({ Message }) => (
        <Alert key={Message} type="info" showIcon message={Message} />
      ))}
      {!data && !loadError && <Spin className="waiting" />}
    </Dialog>
  );
}
