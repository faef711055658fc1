import { App, Button } from 'antd';
import type { ReactNode } from 'react';
import { signedInApi, t, useAsyncAction, useGet } from 'qiping/web';
import { AUTH } from '../../login/index.ts';
import { Setting } from '../../login/web/index.ts';
import type { WechatOffer } from '../protocol.ts';
import { leaveForWechat, OFFER } from './flow.ts';

export default function WechatSetting(): ReactNode {
  const { message } = App.useApp();
  const { data: { isOffered, isBound } = {}, reload } = useGet<WechatOffer>(OFFER);
  const unbind = (): Promise<void> =>
    signedInApi.call(`${AUTH}/WeChatUnBinding`, { method: 'POST' }).then(reload);
  const [change, isBusy] = useAsyncAction(() =>
    (isBound ? unbind() : leaveForWechat(signedInApi)).catch(
      (error: Error) => void message.error(error.message),
    ),
  );
  return (
    (isOffered || isBound) && (
      <Setting title={t('微信')} state={isBound ? t('已绑定：可以扫码登录') : t('未绑定')}>
        <Button loading={isBusy} onClick={() => change()}>
          {isBound ? t('解绑微信') : t('绑定微信')}
        </Button>
      </Setting>
    )
  );
}
