import { Form, Input, Modal, QRCode } from 'antd';
import { type ReactNode, useState } from 'react';
import { ErrorAlert, t, useAsyncAction } from 'qiping/web';
import type { Enrolment } from '../protocol.ts';
import { required } from './Captcha.tsx';

/** Asks for a code from the authenticator app, after showing the app what to scan if it is new. */
export default function SecondFactorDialog({
  enrolment,
  onSubmit,
  onClose,
}: {
  enrolment?: Enrolment;
  onSubmit: (code: string) => Promise<unknown>;
  onClose: () => void;
}): ReactNode {
  const [form] = Form.useForm<{ code: string }>();
  const [error, setError] = useState<Error>();
  const [submit, isBusy] = useAsyncAction(({ code }: { code: string }) =>
    onSubmit(code).catch((failure: Error) => {
      setError(failure);
      form.setFieldValue('code', '');
    }),
  );
  return (
    <Modal
      open
      width={400}
      title={enrolment ? t('绑定动态口令') : t('两步验证')}
      maskClosable={false}
      okButtonProps={{ htmlType: 'submit', form: 'second-factor' }}
      confirmLoading={isBusy}
      onCancel={onClose}
    >
      <ErrorAlert error={error} />
      {enrolment && (
        <div className="enrolment">
          <p>{t('用手机上的身份验证器应用扫描二维码，或输入下面的密钥，再填写它显示的 6 位数字。')}</p>
          <QRCode type="svg" size={200} value={enrolment.uri} />
          <code>{enrolment.secret}</code>
        </div>
      )}
      <Form name="second-factor" form={form} layout="vertical" size="large" onFinish={submit}>
        <Form.Item name="code" label={t('动态口令')} rules={required(t('请输入动态口令'))}>
          <Input
            inputMode="numeric"
            autoComplete="one-time-code"
            autoFocus
            placeholder={t('身份验证器显示的 6 位数字')}
          />
        </Form.Item>
      </Form>
    </Modal>
  );
}
