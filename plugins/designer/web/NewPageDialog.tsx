import { Form, Input, Modal, Radio } from 'antd';
import { type ReactNode, useState } from 'react';
import {
  DESIGNER,
  ErrorAlert,
  type Overview,
  t,
  useApi,
  useAsyncAction,
  useConfirmedClose,
  withParams,
} from 'qiping/web';
import { SearchSelect } from './SearchSelect.tsx';
import type { DesignTarget } from './editor-state.ts';

type FormValues = Pick<DesignTarget, 'entity' | 'kind'> & { group: string; name: string };

const REQUIRED = [{ required: true }];

export function NewPageDialog({
  overview: { divisionCode, entities, groups },
  open,
  onClose,
}: {
  overview: Overview;
  open: (target: DesignTarget) => void;
  onClose: () => void;
}): ReactNode {
  const api = useApi();
  const [form] = Form.useForm<FormValues>();
  const [error, setError] = useState<Error>();
  const [hasInput, setHasInput] = useState(false);
  const cancel = useConfirmedClose(hasInput, onClose);
  // The server is asked first, so that a name that is taken leaves the dialog open.
  const [begin, isBusy] = useAsyncAction(({ group, name, ...source }: FormValues) => {
    const target = { divisionCode, page: `${group}/${name.trim()}`, ...source };
    return api.call(withParams(`${DESIGNER}/design`, target)).then(() => open(target), setError);
  });
  return (
    <Modal
      open
      title={t('从实体新建')}
      width={440}
      confirmLoading={isBusy}
      onOk={form.submit}
      onCancel={cancel}
    >
      <ErrorAlert error={error} />
      <Form
        form={form}
        onValuesChange={() => setHasInput(true)}
        name="new-page"
        layout="vertical"
        initialValues={{ kind: 'list' }}
        onFinish={begin}
      >
        <Form.Item name="entity" label={t('实体')} rules={REQUIRED}>
          <SearchSelect options={entities} />
        </Form.Item>
        <Form.Item name="kind" label={t('类型')}>
          <Radio.Group
            options={[
              { value: 'list', label: t('明细列表') },
              { value: 'report', label: t('统计报表') },
            ]}
          />
        </Form.Item>
        <Form.Item name="group" label={t('菜单分组')} rules={REQUIRED}>
          <SearchSelect options={groups.map(({ value, label }) => ({ value, label }))} />
        </Form.Item>
        <Form.Item
          name="name"
          label={t('英文名称')}
          extra={t('用在页面的地址中，如 LargeList')}
          rules={REQUIRED}
        >
          <Input maxLength={40} onPressEnter={form.submit} />
        </Form.Item>
      </Form>
    </Modal>
  );
}
