/** What other plugins may import of this one in the browser. */
export { SignInCallback } from './SignInCallback.tsx';
export { SettingRow, AccountLayout } from './AccountLayout.tsx';
