import { App, Button } from 'antd';
import type { ReactNode } from 'react';
import { signedInApi, t, useAsyncAction, useGet } from 'qiping/web';
import { AUTH } from '../../login/index.ts';
import { SettingRow } from '../../login/web/index.ts';
import type { WechatStatus } from '../protocol.ts';
import { redirectToWechat, WECHAT_STATUS_URL } from './oauth.ts';

export default function WechatSetting(): ReactNode {
  const { message } = App.useApp();
  const { data: { isOffered, isBound } = {}, reload } = useGet<WechatStatus>(WECHAT_STATUS_URL);
  const unbind = (): Promise<void> =>
    signedInApi.call(`${AUTH}/WeChatUnBinding`, { method: 'POST' }).then(reload);
  const [change, isBusy] = useAsyncAction(() =>
    (isBound ? unbind() : redirectToWechat(signedInApi)).catch(
      (error: Error) => void message.error(error.message),
    ),
  );
  return (
    (isOffered || isBound) && (
      <SettingRow title={t('微信')} state={isBound ? t('已绑定：可以扫码登录') : t('未绑定')}>
        <Button loading={isBusy} onClick={() => change()}>
          {isBound ? t('解绑微信') : t('绑定微信')}
        </Button>
      </SettingRow>
    )
  );
}
