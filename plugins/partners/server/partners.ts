/** Other systems. region.json says what each is for; an administrator gives it an address and a key. */
import { randomBytes } from 'node:crypto';
import { find, isEqual, pick, some } from 'lodash-es';
import {
  type Catalog,
  changesAny,
  type Draft,
  eachDraft,
  editOrigin,
  type Effect,
  formatInstant,
  holdsAllGrants,
  inForce,
  isHttpUrl,
  MANAGER,
  msg,
  notAnHttpUrl,
  regionalId,
  regionalRows,
  regionOfDraft,
  replaceRecords,
  type RowStore,
  type Runtime,
  type SaveRule,
  type Secret,
  selectRecords,
  type Values,
  type WriteContext,
  type Scalar,
} from 'qiping/plugin';

export const PARTNERS = 'partner';

interface StoredPartner {
  divisionCode: string;
  code: string;
  title: string;
  entry: string | null;
  login: string | null;
  url: string | null;
  isQuickLink: boolean;
  isValid: boolean;
  /** Encrypted. */
  key: string | null;
  keyTime: Date | null;
  /** The role of whoever generated the key. Its tickets cannot sign in an account with more rights. */
  keyRole: string | null;
}

/** An entry of `partners` in region.json, as schemas/china/module.json declares it. */
interface PartnerSpec {
  title: string;
  entry?: string;
  login?: string;
  landing?: string;
  menus?: Record<string, string>;
  quickLinkFor?: Record<string, Scalar>;
  takesOver?: Record<string, Scalar>;
  tile?: string;
}

export type Partner = Partial<StoredPartner> & Omit<PartnerSpec, 'entry' | 'login'> & { code: string };

/**
 * The partners of a division. The nearest stored row applies as a whole, so a subdivision's row never inherits a key.
 */
export function partnersIn({ configuration }: Runtime, { region }: Catalog): Partner[] {
  const { partners: declared = {} } = region as { partners?: Record<string, PartnerSpec> };
  const partners = new Map<string, Partner>();
  for (const [code, spec] of Object.entries(declared))
    partners.set(code, { ...spec, code, isValid: true, isQuickLink: spec.quickLinkFor !== undefined });
  for (const stored of inForce(configuration.records<StoredPartner>(PARTNERS), region.code))
    partners.set(stored.code, { ...partners.get(stored.code), ...stored });
  return [...partners.values()];
}

/** The key is revoked if the change could let it do more and the caller has fewer rights than whoever generated it. */
function revokesKey(draft: Draft, context: WriteContext): boolean {
  const { values } = draft;
  const { catalog } = regionOfDraft(draft, context);
  const { key, keyRole } =
    find(partnersIn(context.runtime, catalog), { code: String(values.bindSystemCode) }) ?? {};
  const issuer = catalog.roles.get(keyRole ?? '');
  // If the issuer's role is gone, only a manager is sure to hold all that it did.
  const holdsAsMuch = issuer
    ? holdsAllGrants(catalog, context.caller, issuer)
    : context.caller.kind === MANAGER;
  const widens =
    changesAny(draft, 'entry', 'login', 'bindSystemUrl') ||
    (values.isValid === true && changesAny(draft, 'isValid'));
  return Boolean(draft.before && key) && widens && !holdsAsMuch;
}

async function savePartner(
  { db }: WriteContext,
  values: Values,
  more: Partial<StoredPartner> = {},
): Promise<void> {
  const key = { divisionCode: values.divisionCode, code: values.bindSystemCode };
  const [stored] = await selectRecords<StoredPartner>(db, PARTNERS, key);
  const given = {
    ...pick(values, 'title', 'entry', 'login', 'isQuickLink', 'isValid'),
    url: values.bindSystemUrl,
  };
  await replaceRecords(db, PARTNERS, key, [{ ...stored, ...given, ...more }]);
}

export const partnerRows: RowStore = {
  ...regionalRows('bindSystemCode', (catalog, { runtime }) =>
    partnersIn(runtime, catalog).map((partner, position) => ({
      ...pick(partner, 'title', 'entry', 'login', 'isQuickLink', 'isValid'),
      position,
      bindSystemCode: partner.code,
      bindSystemUrl: partner.url,
      hasKey: runtime.keyring.decrypt(partner.key) !== undefined,
      keyTime: partner.keyTime && formatInstant(partner.keyTime),
      origin: editOrigin(partner.divisionCode ? [{ divisionCode: partner.divisionCode }] : [], catalog),
    })),
  ),

  async save(draft, context) {
    const { values } = draft;
    await savePartner(
      context,
      values,
      revokesKey(draft, context) ? { key: null, keyTime: null, keyRole: null } : {},
    );
    return regionalId(String(values.divisionCode), String(values.bindSystemCode));
  },

  remove: ({ divisionCode, bindSystemCode: code }, { db }) =>
    replaceRecords(db, PARTNERS, { divisionCode, code }, []),
};

export const partnerRule: SaveRule = eachDraft((draft, context) => {
  const { values, before, problems, warnings } = draft;
  const code = String(values.bindSystemCode);
  if (!before && some(partnersIn(context.runtime, regionOfDraft(draft, context).catalog), { code }))
    problems.push({
      field: 'bindSystemCode',
      message: msg('已有{titles}相同的记录', { titles: msg('系统代码') }),
    });
  if (values.bindSystemUrl && !isHttpUrl(String(values.bindSystemUrl)))
    problems.push({ field: 'bindSystemUrl', message: notAnHttpUrl() });
  if (before?.origin === 'above' && before.hasKey && !isEqual(values, before))
    warnings.push({
      message: msg('本地区从此单独设置，不再使用上级的密钥；如需使用，请生成本地区的密钥'),
    });
  else if (revokesKey(draft, context))
    warnings.push({
      message: msg('原密钥是权限更高的管理员生成的，已随这次修改失效，请重新生成'),
      isOutcome: true,
    });
});

export const partnerKey: Effect = async (rows, context) => {
  const { caller, now, runtime, t } = context;
  const secrets: Secret[] = [];
  for (const row of rows) {
    const key = randomBytes(32).toString('hex');
    await savePartner(context, row, {
      key: await runtime.keyring.encrypt(key),
      keyTime: now,
      keyRole: caller.role,
    });
    secrets.push({ title: t('{title}的密钥', { title: t(String(row.title)) }), value: key });
  }
  return secrets;
};
