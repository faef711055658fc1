/** The hosts that the server may call. They come from its environment alone, and never from a schema or a user. */
import { SetupError } from '../errors.ts';

export interface MailSettings {
  url: string;
  from: string;
}

export interface WebhookSettings {
  url: string;
  secret: string;
}

export interface OutboxSettings {
  mail?: MailSettings;
  /** By the name that schemas use. */
  webhooks: Map<string, WebhookSettings>;
}

/** How long the other server may take to answer. */
export const SEND_SECONDS = 15;

const WEBHOOK_VARIABLE = /^QIPING_WEBHOOK_([A-Z][A-Z\d]*)_(?:URL|SECRET)$/;
/** At least 24 bytes in base64, as the Standard Webhooks specification asks. */
const WEBHOOK_SECRET = /^(?:whsec_)?(?:[A-Za-z\d+/]{4}){8,}(?:[A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/;

function parseUrl(text: string, ...protocols: string[]): URL | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  return url?.hostname && protocols.includes(url.protocol) ? url : undefined;
}

// No error below repeats a value, since an address may hold a password or a token.

function readMailSettings(env: NodeJS.ProcessEnv): MailSettings | undefined {
  const [url = '', from = ''] = [env.QIPING_SMTP_URL?.trim(), env.QIPING_MAIL_FROM?.trim()];
  if (!url && !from) return undefined;
  if (!parseUrl(url, 'smtp:', 'smtps:'))
    throw new SetupError(
      'To send mail, set QIPING_SMTP_URL to an address such as smtps://USER:PASSWORD@HOST:465.',
    );
  if (!from.includes('@'))
    throw new SetupError("To send mail, set QIPING_MAIL_FROM to the sender's address.");
  return { url, from };
}

function readWebhookSettings(env: NodeJS.ProcessEnv, name: string): WebhookSettings {
  const prefix = `QIPING_WEBHOOK_${name}`;
  const [url = '', secret = ''] = [env[`${prefix}_URL`]?.trim(), env[`${prefix}_SECRET`]?.trim()];
  const parsed = parseUrl(url, 'http:', 'https:');
  if (!parsed || parsed.username || parsed.password)
    throw new SetupError(`Set ${prefix}_URL to an http:// or https:// address without a user name.`);
  if (!WEBHOOK_SECRET.test(secret))
    throw new SetupError(
      `Set ${prefix}_SECRET to at least 24 bytes in base64, as from \`openssl rand -base64 32\`.`,
    );
  return { url, secret };
}

export function readOutboxSettings(env: NodeJS.ProcessEnv): OutboxSettings {
  const names = Object.entries(env).flatMap(
    ([key, value]) => (value && WEBHOOK_VARIABLE.exec(key)?.[1]) || [],
  );
  return {
    mail: readMailSettings(env),
    webhooks: new Map(names.map((name) => [name.toLowerCase(), readWebhookSettings(env, name)])),
  };
}
