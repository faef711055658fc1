import { Alert, App, Button } from 'antd';
import type { ReactNode } from 'react';
import { type SignInAgainProps, storedToken, t, useAppState } from 'qiping/web';
import { impersonate } from './auth-provider.ts';
import { LoginForm } from './LoginForm.tsx';
import './login.css';

export default function SignInAgain({ reason, resume }: SignInAgainProps): ReactNode {
  const { session, loginPath } = useAppState();
  const { message } = App.useApp();
  const { login = '', operatorLogin } = session ?? {};
  // A manager who was impersonating the user signs in as themselves, and the impersonation starts again.
  const onSignedIn = async (): Promise<void> => {
    if (operatorLogin) await impersonate(login);
    await resume();
    void message.success(t('已重新登录，请继续'));
  };
  const discardAndSignOut = (): void => {
    storedToken.clear();
    location.replace(loginPath);
  };
  return (
    <div className="login sign-in-again">
      <main>
        <section role="dialog" aria-modal aria-label={t('重新登录')}>
          <h2>{t('重新登录')}</h2>
          <Alert
            className="notice"
            type="warning"
            showIcon
            message={reason}
            description={t('您填写的内容还在，登录后可以继续。')}
          />
          <LoginForm again={{ login: operatorLogin ?? login, onSignedIn }} />
          <p className="muted">{t('用其他方式登录的，请在新标签页登录同一账号，本页会自动继续。')}</p>
          <nav>
            <Button type="link" size="small" href={loginPath} target="_blank">
              {t('打开新标签页')}
            </Button>
            <Button type="link" size="small" danger onClick={discardAndSignOut}>
              {t('放弃填写的内容并退出')}
            </Button>
          </nav>
        </section>
      </main>
    </div>
  );
}
