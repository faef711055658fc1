import { type Context, createExtensionPoint, type Message } from 'qiping/plugin';
import type { Account } from './accounts.ts';

/** What another plugin adds to signing in. */
export interface SignInHooks {
  /** Returns more keys for the profile, which is also part of the reply to a sign-in. */
  profile?(account: Account, context: Context): Promise<object>;
  /** Returns messages that the user is shown once after signing in. */
  warnings?(account: Account, context: Context): Message[];
  /** Returns a shorter idle time after which the route at this path refuses a browser's session. */
  maxIdleSeconds?(path: string): number | undefined;
  /** Ends the plugin's own way of signing in as this account, because somebody else may have set it up. */
  revoke?(accountId: number, context: Context): Promise<void>;
}

export const signInHooks = createExtensionPoint<SignInHooks>();
