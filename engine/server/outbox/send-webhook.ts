import { type WebhookSettings, SEND_SECONDS } from './outbox-settings.ts';
import type { Sender } from './outbox-table.ts';

/** Posts each message as JSON, signed as the Standard Webhooks specification says. Any status but 2xx is a failure. */
export async function createWebhookSender({ url, secret }: WebhookSettings): Promise<Sender> {
  const { Webhook } = await import('standardwebhooks');
  const signer = new Webhook(secret);
  return async ({ messageId, payload }) => {
    const [body, now] = [JSON.stringify(payload), new Date()];
    try {
      const response = await fetch(url, {
        method: 'POST',
        headers: {
          'content-type': 'application/json',
          'webhook-id': messageId,
          'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
          'webhook-signature': signer.sign(messageId, now, body),
        },
        body,
        // A redirect could lead to a host that the operator has not named.
        redirect: 'manual',
        signal: AbortSignal.timeout(SEND_SECONDS * 1000),
      });
      await response.body?.cancel();
      return response.ok ? undefined : { cause: `HTTP ${response.status}` };
    } catch (error) {
      const { name, cause } = error as Error & { cause?: { code?: string } };
      return { cause: cause?.code ?? name };
    }
  };
}
