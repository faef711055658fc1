import { SafetyOutlined } from '@ant-design/icons';
import { Form, type FormInstance, Input } from 'antd';
import { type ReactNode, useCallback, useState } from 'react';
import { t } from 'qiping/web';
import { AUTH } from '../protocol.ts';
import './sign-in.css';

export const required = (message: string): object[] => [{ required: true, whitespace: true, message }];

/** The answer and its picture. A picture takes one answer, so a form changes `picture` after every try. */
export function Captcha({ picture, onNew }: { picture: number; onNew: () => void }): ReactNode {
  // React may draw a screen and throw it away. A picture fetched for that one would replace the cookie of the one in sight.
  const load = useCallback(
    (image: HTMLImageElement | null) => image?.setAttribute('src', `${AUTH}/GetVerifyCode?time=${picture}`),
    [picture],
  );
  return (
    <div className="captcha">
      <Form.Item name="verifyCode" rules={required(t('请输入验证码'))}>
        <Input
          prefix={<SafetyOutlined aria-hidden />}
          placeholder={t('验证码')}
          aria-label={t('验证码')}
          autoComplete="off"
        />
      </Form.Item>
      <button type="button" title={t('看不清？点击换一张')} onClick={onNew}>
        <img ref={load} width={120} height={38} alt={t('看不清？点击换一张')} />
      </button>
    </div>
  );
}

export function usePicture(form: Pick<FormInstance, 'setFieldValue'>): [picture: number, renew: () => void] {
  const [picture, setPicture] = useState(Date.now);
  const renew = (): void => {
    setPicture((last) => Math.max(last + 1, Date.now()));
    form.setFieldValue('verifyCode', '');
  };
  return [picture, renew];
}
