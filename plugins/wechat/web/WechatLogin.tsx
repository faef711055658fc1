import { WechatOutlined } from '@ant-design/icons';
import { App, Button } from 'antd';
import type { ReactNode } from 'react';
import { useSearchParams } from 'react-router-dom';
import { publicApi, t, useGet } from 'qiping/web';
import type { WechatStatus } from '../protocol.ts';
import { redirectToWechat, WECHAT_STATUS_URL, REDIRECT_KEY } from './oauth.ts';

export default function WechatLogin(): ReactNode {
  const { message, modal } = App.useApp();
  const [searchParams] = useSearchParams();
  const confirmLogin = (): void =>
    void modal.confirm({
      title: t('保密提醒'),
      content: t('本平台是非涉密平台，严禁处理、传输国家秘密。请确认扫码的是您本人的微信。'),
      okText: t('我已知晓'),
      onOk() {
        sessionStorage.setItem(REDIRECT_KEY, searchParams.get('redirect') ?? '');
        return redirectToWechat(publicApi).catch((error: Error) => void message.error(error.message));
      },
    });
  return (
    useGet<WechatStatus>(WECHAT_STATUS_URL).data?.isOffered && (
      <Button
        className="alternative-login"
        block
        size="large"
        icon={<WechatOutlined aria-hidden />}
        onClick={confirmLogin}
      >
        {t('微信扫码登录')}
      </Button>
    )
  );
}
