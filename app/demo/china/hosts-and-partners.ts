import { randomBytes } from 'node:crypto';
import { PARTNERS, partnersIn } from '../../../plugins/partners/server/partners.ts';
import type { DemoContext } from '../context.ts';
import { replaceRecords } from '../../../engine/server/records.ts';

/** The hosts here are those reserved for examples. */
export async function addHostsAndPartners({ add, now, context }: DemoContext): Promise<void> {
  const { db, catalog } = context;
  const divisionCode = catalog.region.code;
  await add('host', [
    {
      domain: 'qiping.example',
      divisionCode,
      title: '示范市气瓶监管平台',
      recordNumbers: '示例备00000001号',
    },
  ]);
  for (const { code, title, quickLinkFor, takesOver, isQuickLink } of partnersIn(context.runtime, catalog)) {
    if (!quickLinkFor && !takesOver) continue;
    const key = {
      key: await context.runtime.keyring.encrypt(randomBytes(32).toString('hex')),
      keyTime: now,
    };
    await replaceRecords(db, PARTNERS, { divisionCode, code }, [
      { title, url: `https://partner.example/${code}`, isQuickLink, isValid: true, ...key },
    ]);
  }
}
