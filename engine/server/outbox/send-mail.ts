import { sql } from 'kysely';
import { compact, truncate } from 'lodash-es';
import { msg } from '../../schema/messages.ts';
import { queryRows, type Sql } from '../database/database.ts';
import { type MailSettings, SEND_SECONDS } from './outbox-settings.ts';
import type { Sender } from './outbox-table.ts';

export interface MailPayload {
  subject: string;
  text: string;
}

const MAX_SUBJECT_LENGTH = 150;
const NO_ADDRESS = msg('账号已停用，或没有通知邮箱');

/** The address is read at each attempt, so that a retry goes to the corrected one. */
async function findAddress(db: Sql, login: string): Promise<string | null | undefined> {
  const [account] = await queryRows<{ address: string | null }>(
    db,
    sql`select notification_email as address from qiping.account where login_code = ${login} and is_valid`,
  );
  return account?.address;
}

/** Sends plain text only, so nothing that a user has typed can become markup. */
export async function createMailSender({ url, from }: MailSettings, db: Sql): Promise<Sender> {
  const { createTransport } = await import('nodemailer');
  const timeout = SEND_SECONDS * 1000;
  const transport = createTransport({
    url,
    // A password is never sent in the clear.
    requireTLS: new URL(url).password !== '',
    dnsTimeout: timeout,
    connectionTimeout: timeout,
    greetingTimeout: timeout,
    socketTimeout: timeout,
  });
  return async ({ messageId, recipient, payload }) => {
    const address = await findAddress(db, recipient);
    if (!address) return { cause: NO_ADDRESS.text, isPermanent: true };
    const { subject, text } = payload as MailPayload;
    try {
      await transport.sendMail({
        from,
        // As text, it would be parsed as a list of addresses.
        to: { name: '', address },
        subject: truncate(subject.replace(/\s+/g, ' '), { length: MAX_SUBJECT_LENGTH }),
        text,
        messageId: `<${messageId}@${/@([^@>\s]+)>?$/.exec(from)?.[1]}>`,
        headers: { 'Auto-Submitted': 'auto-generated' },
      });
      return undefined;
    } catch (error) {
      const { code, responseCode = 0 } = error as { code?: string; responseCode?: number };
      return { cause: compact(['SMTP', responseCode, code]).join(' '), isPermanent: responseCode >= 500 };
    }
  };
}
