import { LockOutlined, SafetyOutlined, UserOutlined } from '@ant-design/icons';
import { sha256 } from '@noble/hashes/sha2';
import { bytesToHex } from '@noble/hashes/utils';
import { App, Button, Checkbox, Form, Input } from 'antd';
import { type ReactNode, useState } from 'react';
import { publicApi } from '../../../engine/web/api.ts';
import { useWorld } from '../../../engine/web/app/world.ts';
import { Failure } from '../../../engine/web/Failure.tsx';
import { t } from '../../../engine/web/language.ts';
import { useOnceAtATime } from '../../../engine/web/useOnceAtATime.ts';
import { AUTH, type LoginReply } from '../protocol.ts';

interface Entries {
  login: string;
  password: string;
  verifyCode: string;
}

/** Only the user name is remembered, never the password. */
const REMEMBERED = 'rememberedLogin';

// Plain HTTP has no crypto.subtle.
const hex = (text: string): string => bytesToHex(sha256(text));

export function LoginForm(): ReactNode {
  const { enter } = useWorld();
  const { message } = App.useApp();
  const [form] = Form.useForm<Entries>();
  const [remembered] = useState(() => localStorage.getItem(REMEMBERED));
  const [remembers, setRemembers] = useState(remembered !== null);
  const [picture, setPicture] = useState(Date.now);
  const [error, setError] = useState<Error>();

  const newPicture = (): void => {
    setPicture(picture + 1);
    form.setFieldValue('verifyCode', '');
  };
  const toggleRemember = (isOn: boolean): void => {
    if (isOn && !(form.getFieldValue('login') as string | undefined)?.trim())
      return void message.warning(t('您还没有输入用户名'));
    if (!isOn) localStorage.removeItem(REMEMBERED);
    setRemembers(isOn);
  };
  const [signIn, isBusy] = useOnceAtATime(async ({ login, password, verifyCode }: Entries) => {
    try {
      const data = { Code: login.trim(), password: hex(hex(password)), verifyCode };
      const { accessToken } = await publicApi.call<LoginReply>(`${AUTH}/login`, { method: 'POST', data });
      if (remembers) localStorage.setItem(REMEMBERED, data.Code);
      await enter(accessToken);
    } catch (refusal) {
      setError(refusal as Error);
      newPicture();
    }
  });

  const required = (text: string): object[] => [{ required: true, whitespace: true, message: text }];
  return (
    <Form form={form} size="large" initialValues={{ login: remembered ?? '' }} onFinish={signIn}>
      <Failure error={error} />
      <Form.Item name="login" rules={required(t('请输入用户名'))}>
        <Input
          prefix={<UserOutlined aria-hidden />}
          placeholder={t('用户名')}
          aria-label={t('用户名')}
          autoComplete="username"
          autoFocus
        />
      </Form.Item>
      <Form.Item name="password" rules={required(t('请输入登录密码'))}>
        <Input.Password
          prefix={<LockOutlined aria-hidden />}
          placeholder={t('密码')}
          aria-label={t('密码')}
          autoComplete="current-password"
        />
      </Form.Item>
      <div className="captcha">
        <Form.Item name="verifyCode" rules={required(t('请输入验证码'))}>
          <Input
            prefix={<SafetyOutlined aria-hidden />}
            placeholder={t('验证码')}
            aria-label={t('验证码')}
            autoComplete="off"
          />
        </Form.Item>
        <button type="button" title={t('看不清？点击换一张')} onClick={newPicture}>
          <img
            src={`${AUTH}/GetVerifyCode?time=${picture}`}
            width={120}
            height={38}
            alt={t('看不清？点击换一张')}
          />
        </button>
      </div>
      <Form.Item>
        <Checkbox checked={remembers} onChange={({ target }) => toggleRemember(target.checked)}>
          {t('记住我')}
        </Checkbox>
      </Form.Item>
      <Button type="primary" htmlType="submit" block loading={isBusy}>
        {t('登录')}
      </Button>
    </Form>
  );
}
