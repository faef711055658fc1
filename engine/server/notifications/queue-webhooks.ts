import { map, pick } from 'lodash-es';
import type { Automation, Webhook } from '../../schema/automation-model.ts';
import { formatInstant } from '../../schema/calendar.ts';
import { REVEAL } from '../../schema/protocol.ts';
import { fillTemplate } from '../../schema/view/fill-template.ts';
import { translatorFor } from '../../schema/translations.ts';
import { writeAuditLog } from '../audit-log.ts';
import { addToOutbox } from '../outbox/outbox-table.ts';
import { readByIds } from '../query/read-by-ids.ts';
import type { Context } from '../runtime.ts';

/** Personal details that leave the server unmasked are logged, as they are when a user reveals them. */
function logReveals(
  context: Context,
  { entity, title }: Automation,
  { revealed }: Webhook,
  ids: number[],
): Promise<void> {
  const changes = revealed.map((field) => ({ name: field.title, value: '' }));
  const entry = { action: REVEAL, pageTitle: entity.title, auditAction: title, entity: entity.name, changes };
  return writeAuditLog(
    context,
    ids.map((rowId) => ({ ...entry, category: 'reveal', rowId })),
  );
}

/** Adds one call for each row to the outbox. Its message is in the project's first language. */
export async function queueWebhooks(
  context: Context,
  automation: Automation,
  webhook: Webhook,
  ids: number[],
): Promise<void> {
  const { key, entity, title } = automation;
  const { to, message, fields, revealed } = webhook;
  const rows = await readByIds(context, entity, ids, [...fields, ...(message?.fields ?? [])]);
  const unmasked = await readByIds(context, entity, ids, revealed, { unmasked: true });
  const [t, timestamp] = [translatorFor(context.catalog), formatInstant(context.now)];
  await addToOutbox(
    context,
    rows.map((row, index) => ({
      channel: 'webhook',
      recipient: to,
      title,
      rowId: row.id,
      payload: {
        type: key,
        timestamp,
        ...(message && { message: fillTemplate(message, row, t) }),
        data: { ...pick(row, 'id', map(fields, 'name')), ...unmasked[index] },
      },
    })),
  );
  if (revealed.length > 0) await logReveals(context, automation, webhook, ids);
}
