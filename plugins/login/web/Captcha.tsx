import { SafetyOutlined } from '@ant-design/icons';
import { Form, type FormInstance, Input } from 'antd';
import { type ReactNode, useCallback, useState } from 'react';
import { t } from 'qiping/web';
import { AUTH } from '../protocol.ts';
import './sign-in.css';

export const required = (message: string): object[] => [{ required: true, whitespace: true, message }];

/** The captcha's input and image. An image accepts one answer, so a form changes `captchaId` after every attempt. */
export function Captcha({ captchaId, onRefresh }: { captchaId: number; onRefresh: () => void }): ReactNode {
  // React may discard a render. The image is requested only once mounted, or a discarded render's request would
  // replace the cookie of the visible image.
  const load = useCallback(
    (image: HTMLImageElement | null) => image?.setAttribute('src', `${AUTH}/GetVerifyCode?time=${captchaId}`),
    [captchaId],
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
      <button type="button" title={t('看不清？点击换一张')} onClick={onRefresh}>
        <img ref={load} width={120} height={38} alt={t('看不清？点击换一张')} />
      </button>
    </div>
  );
}

export function useCaptcha(
  form: Pick<FormInstance, 'setFieldValue'>,
): [captchaId: number, refresh: () => void] {
  const [captchaId, setCaptchaId] = useState(Date.now);
  const refresh = (): void => {
    setCaptchaId((last) => Math.max(last + 1, Date.now()));
    form.setFieldValue('verifyCode', '');
  };
  return [captchaId, refresh];
}
