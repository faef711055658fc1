import { LockOutlined, UserOutlined } from '@ant-design/icons';
import { App, Button, Checkbox, Form, Input } from 'antd';
import { type ReactNode, useState } from 'react';
import {
  equalsIgnoringCase,
  ErrorAlert,
  LazyBoundary,
  preloadShell,
  publicApi,
  t,
  useAppState,
  useAsyncAction,
  useGet,
} from 'qiping/web';
import { isStrongEnough, strengthOf } from '../password-policy.ts';
import { AUTH, type KeyInfo } from '../protocol.ts';
import { Captcha, required, useCaptcha } from './Captcha.tsx';
import { PasswordDialog } from './dialogs.ts';
import { hashPassword } from './hash-password.ts';
import type { PasswordChange } from './PasswordDialog.tsx';
import { signInErrorOf, useSignIn } from './useSignIn.tsx';

interface FormValues {
  login: string;
  password: string;
  verifyCode: string;
}

/** Only the user name is remembered, never the password. */
const REMEMBERED_LOGIN_KEY = 'rememberedLogin';

interface Props {
  /** Set when the session has expired on an open page. Only the same user may sign in again there. */
  again?: { login: string; onSignedIn: () => Promise<void> };
}

export function LoginForm({ again }: Props): ReactNode {
  const { afterSignIn } = useAppState().plugins;
  const { message } = App.useApp();
  const [form] = Form.useForm<FormValues>();
  const [rememberedLogin] = useState(() => localStorage.getItem(REMEMBERED_LOGIN_KEY));
  const [rememberMe, setRememberMe] = useState(rememberedLogin !== null);
  const [captchaId, refreshCaptcha] = useCaptcha(form);
  const [error, setError] = useState<Error>();
  const [change, setChange] = useState<PasswordChange>();
  const isStrict = useGet<KeyInfo>(`${AUTH}/GetKeyInfo`).data?.strictPassword ?? false;
  const { completeSignIn, dialog } = useSignIn({
    onReply: again ? undefined : afterSignIn,
    onSignedIn: again?.onSignedIn,
    onCancel: refreshCaptcha,
  });

  const toggleRemember = (isOn: boolean): void => {
    if (isOn && !(form.getFieldValue('login') as string | undefined)?.trim())
      return void message.warning(t('您还没有输入用户名'));
    if (!isOn) localStorage.removeItem(REMEMBERED_LOGIN_KEY);
    setRememberMe(isOn);
  };
  const endChange = (): void => {
    setChange(undefined);
    form.setFieldValue('password', '');
    refreshCaptcha();
  };

  const [signIn, isBusy] = useAsyncAction(async ({ login: typed, password, verifyCode }: FormValues) => {
    const login = typed.trim();
    setError(undefined);
    if (again && !equalsIgnoringCase(login, again.login))
      return setError(new Error(t('请用原来的账号登录；要换账号，请先退出')));
    if (rememberMe && !again) localStorage.setItem(REMEMBERED_LOGIN_KEY, login);
    if (!isStrongEnough(strengthOf(password), isStrict))
      return setChange({
        login,
        isStrict,
        reason: t('输入的密码强度过低，须先修改；如果只是输错了，请取消后重新输入'),
      });
    try {
      await completeSignIn(
        publicApi.call(`${AUTH}/login`, {
          method: 'POST',
          data: { Code: login, password: hashPassword(password), verifyCode },
        }),
      );
    } catch (failure) {
      const { code, strictPassword = isStrict, Message: reason } = signInErrorOf(failure);
      if (code === 'passwordExpired' || code === 'passwordWeak')
        return setChange({ login, reason, isStrict: strictPassword });
      setError(failure as Error);
      refreshCaptcha();
    }
  });

  return (
    <>
      <Form
        className="sign-in-form"
        form={form}
        size="large"
        initialValues={{ login: again?.login ?? rememberedLogin ?? '' }}
        onValuesChange={preloadShell}
        onFinish={signIn}
      >
        <ErrorAlert error={error} />
        <Form.Item name="login" rules={required(t('请输入用户名'))}>
          <Input
            prefix={<UserOutlined aria-hidden />}
            placeholder={t('用户名')}
            aria-label={t('用户名')}
            autoComplete="username"
            autoFocus={!again}
          />
        </Form.Item>
        <Form.Item name="password" rules={required(t('请输入登录密码'))}>
          <Input.Password
            prefix={<LockOutlined aria-hidden />}
            placeholder={t('密码')}
            aria-label={t('密码')}
            autoComplete="current-password"
            autoFocus={again !== undefined}
          />
        </Form.Item>
        <Captcha captchaId={captchaId} onRefresh={refreshCaptcha} />
        <Form.Item hidden={again !== undefined}>
          <Checkbox checked={rememberMe} onChange={({ target }) => toggleRemember(target.checked)}>
            {t('记住我')}
          </Checkbox>
        </Form.Item>
        <Button type="primary" htmlType="submit" block loading={isBusy}>
          {t('登录')}
        </Button>
      </Form>
      {dialog}
      {change && (
        <LazyBoundary>
          <PasswordDialog {...change} onChanged={endChange} onClose={endChange} />
        </LazyBoundary>
      )}
    </>
  );
}
