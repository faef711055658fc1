import { App, Button } from 'antd';
import { type ReactNode, useState } from 'react';
import { Navigate } from 'react-router-dom';
import { ErrorAlert, LazyBoundary, signedInApi, Slot, t, useAppState, useGet } from 'qiping/web';
import { AUTH, type Enrolment, type KeyInfo, type Profile } from '../protocol.ts';
import { PasswordDialog, SecondFactorDialog } from './dialogs.ts';
import { SettingRow, AccountLayout } from './AccountLayout.tsx';

function PasswordSetting({ loginCode, updatePasswordTime }: Profile): ReactNode {
  const { setToken } = useAppState();
  const [isOpen, setOpen] = useState(false);
  const isStrict = useGet<KeyInfo>(`${AUTH}/GetKeyInfo`).data?.strictPassword ?? false;
  return (
    <SettingRow
      title={t('登录密码')}
      state={t('上次修改于 {day}；修改后所有设备都要重新登录', {
        day: updatePasswordTime?.slice(0, 10) ?? '-',
      })}
    >
      <Button onClick={() => setOpen(true)}>{t('修改密码')}</Button>
      <LazyBoundary>
        {isOpen && (
          <PasswordDialog
            login={loginCode}
            isStrict={isStrict}
            onChanged={() => void setToken()}
            onClose={() => setOpen(false)}
          />
        )}
      </LazyBoundary>
    </SettingRow>
  );
}

function SecondFactorSetting({ isOn, onChanged }: { isOn: boolean; onChanged: () => void }): ReactNode {
  const { message } = App.useApp();
  const [prompt, setPrompt] = useState<{ challenge?: string; enrolment?: Enrolment }>();
  const post = (name: string, data = {}): Promise<object> =>
    signedInApi.call(`${AUTH}/${name}`, { method: 'POST', data });
  const begin = (): void =>
    void post('BeginSecondFactor').then(setPrompt, (error: Error) => void message.error(error.message));
  const submit = async (secondFactor: string): Promise<void> => {
    await post(isOn ? 'EndSecondFactor' : 'ConfirmSecondFactor', {
      challenge: prompt?.challenge,
      secondFactor,
    });
    setPrompt(undefined);
    onChanged();
  };
  return (
    <SettingRow
      title={t('动态口令')}
      state={
        isOn ? t('已绑定：登录时还要输入手机上的 6 位数字') : t('未绑定：绑定后，只知道密码的人不能登录')
      }
    >
      <Button onClick={isOn ? () => setPrompt({}) : begin}>
        {isOn ? t('解除动态口令') : t('绑定动态口令')}
      </Button>
      <LazyBoundary>
        {prompt && (
          <SecondFactorDialog
            enrolment={prompt.enrolment}
            onSubmit={submit}
            onClose={() => setPrompt(undefined)}
          />
        )}
      </LazyBoundary>
    </SettingRow>
  );
}

export default function Account(): ReactNode {
  const { data: profile, error, reload } = useGet<Profile>(`${AUTH}/GetProfile`);
  const { session, homePath } = useAppState();
  if (session?.operatorName) return <Navigate replace to={homePath} />;
  return (
    <AccountLayout title={t('账号安全')}>
      <ErrorAlert error={error} retry={reload} />
      {profile && (
        <>
          <PasswordSetting {...profile} />
          <SecondFactorSetting isOn={profile.hasSecondFactor} onChanged={reload} />
          <Slot name="account" />
        </>
      )}
    </AccountLayout>
  );
}
