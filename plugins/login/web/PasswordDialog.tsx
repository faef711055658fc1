import { Alert, App, Form, type FormRule, Input, Modal } from 'antd';
import { type ReactNode, useState } from 'react';
import { ErrorAlert, type Message, publicApi, t, useAsyncAction, useConfirmedClose } from 'qiping/web';
import { validateConfirmation, validatePassword, describePasswordPolicy } from '../password-policy.ts';
import { AUTH } from '../protocol.ts';
import { Captcha, required, useCaptcha } from './Captcha.tsx';
import { hashPassword } from './hash-password.ts';
import { signInErrorOf } from './useSignIn.tsx';

export interface PasswordChange {
  login: string;
  /** Why the user must change it, if they must. */
  reason?: string;
  isStrict: boolean;
}

interface FormValues {
  oldPassword: string;
  newPassword: string;
  confirmPassword: string;
  secondFactor?: string;
  verifyCode: string;
}

function toFormRules(validate: (value: string) => Message | undefined): FormRule[] {
  const validator = (_: unknown, value = ''): Promise<void> => {
    const problem = validate(value);
    return problem ? Promise.reject(new Error(t(problem))) : Promise.resolve();
  };
  return [{ required: true, validator }];
}

export default function PasswordDialog({
  login,
  reason,
  isStrict: startsStrict,
  onChanged,
  onClose,
}: PasswordChange & { onChanged: () => void; onClose: () => void }): ReactNode {
  const { message } = App.useApp();
  const [form] = Form.useForm<FormValues>();
  const [captchaId, refreshCaptcha] = useCaptcha(form);
  const [isStrict, setStrict] = useState(startsStrict);
  const [needsCode, setNeedsCode] = useState(false);
  const [error, setError] = useState<Error>();
  const [hasInput, setHasInput] = useState(false);
  const cancel = useConfirmedClose(hasInput, onClose);

  const [change, isBusy] = useAsyncAction(async (values: FormValues) => {
    try {
      const data = { ...values, code: login, oldPassword: hashPassword(values.oldPassword) };
      await publicApi.call(`${AUTH}/UpdateUserPassword`, { method: 'POST', data });
      void message.success(t('密码已修改，请重新登录'));
      onChanged();
    } catch (failure) {
      const { code, strictPassword } = signInErrorOf(failure);
      if (code === 'secondFactor') setNeedsCode(true);
      if (strictPassword) setStrict(true);
      setError(failure as Error);
      refreshCaptcha();
    }
  });

  return (
    <Modal
      open
      centered
      width={440}
      title={t('修改密码')}
      maskClosable={false}
      okText={t('修改密码')}
      okButtonProps={{ htmlType: 'submit', form: 'change' }}
      confirmLoading={isBusy}
      onCancel={cancel}
    >
      {reason && <Alert className="notice" type="warning" showIcon message={reason} />}
      <ErrorAlert error={error} />
      <Form
        name="change"
        className="sign-in-form"
        form={form}
        onValuesChange={() => setHasInput(true)}
        layout="vertical"
        size="large"
        onFinish={change}
        onFinishFailed={() => setError(new Error(t('密码不符合要求，请重新修改')))}
      >
        <Form.Item label={t('账号')}>
          <Input readOnly variant="filled" aria-label={t('账号')} autoComplete="username" value={login} />
        </Form.Item>
        <Form.Item name="oldPassword" label={t('原密码')} rules={required(t('请输入原密码'))}>
          <Input.Password autoComplete="current-password" autoFocus />
        </Form.Item>
        <Form.Item
          name="newPassword"
          label={t('新密码')}
          rules={toFormRules((password) => validatePassword(password, isStrict))}
        >
          <Input.Password
            autoComplete="new-password"
            placeholder={t(describePasswordPolicy(isStrict)).replace(/^.*?[：:] ?/, '')}
          />
        </Form.Item>
        <Form.Item
          name="confirmPassword"
          label={t('确认新密码')}
          dependencies={['newPassword']}
          rules={toFormRules((confirmation) =>
            validateConfirmation(form.getFieldValue('newPassword') as string, confirmation),
          )}
        >
          <Input.Password autoComplete="new-password" />
        </Form.Item>
        {needsCode && (
          <Form.Item name="secondFactor" label={t('动态口令')} rules={required(t('请输入动态口令'))}>
            <Input inputMode="numeric" autoComplete="one-time-code" />
          </Form.Item>
        )}
        <Captcha captchaId={captchaId} onRefresh={refreshCaptcha} />
      </Form>
    </Modal>
  );
}
