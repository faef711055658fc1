import { WechatOutlined } from '@ant-design/icons';
import { App, Button } from 'antd';
import type { ReactNode } from 'react';
import { useSearchParams } from 'react-router-dom';
import { publicApi, t, useGet } from 'qiping/web';
import type { WechatOffer } from '../protocol.ts';
import { leaveForWechat, OFFER, WANTED } from './flow.ts';

export default function WechatLogin(): ReactNode {
  const { message, modal } = App.useApp();
  const [address] = useSearchParams();
  const remind = (): void =>
    void modal.confirm({
      title: t('保密提醒'),
      content: t('本平台是非涉密平台，严禁处理、传输国家秘密。请确认扫码的是您本人的微信。'),
      okText: t('我已知晓'),
      onOk() {
        sessionStorage.setItem(WANTED, address.get('redirect') ?? '');
        return leaveForWechat(publicApi).catch((error: Error) => void message.error(error.message));
      },
    });
  return (
    useGet<WechatOffer>(OFFER).data?.isOffered && (
      <Button className="other-way" block size="large" icon={<WechatOutlined aria-hidden />} onClick={remind}>
        {t('微信扫码登录')}
      </Button>
    )
  );
}
