/** A station's token grants access to the device API for that station, and to nothing else. Only its hash is stored. */
import { randomBytes } from 'node:crypto';
import {
  type Authenticate,
  type Context,
  createDraft,
  type Effect,
  type EntityRow,
  getOrThrow,
  msg,
  newRowValues,
  queryPrepared,
  queryRows,
  RequestError,
  type RestoreHook,
  runInTransaction,
  saveAndLog,
  type Sql,
  sql,
} from 'qiping/plugin';
import { sha256 } from '../../login/server/index.ts';

/** A token's last use is recorded at most this often, so that most permits need no write. */
const USE_TIME_INTERVAL_SECONDS = 60;

async function generateToken(db: Sql, id: number): Promise<string> {
  const token = randomBytes(32).toString('hex');
  await sql`update station_token set token_hash = ${sha256(token)}, ending = ${token.slice(-4)} where id = ${id}`.execute(
    db,
  );
  return token;
}

export const issueStationToken: Effect = async ([row], { db, t }) => [
  { title: t('接入凭证'), value: await generateToken(db, Number(row?.id)) },
];

/** Creates a token for the command line, where there is no page action to do it. */
export function createStationToken(context: Context, stationId: number, name: string): Promise<string> {
  const entity = getOrThrow(context.catalog.entities, 'stationToken');
  return runInTransaction(context, async (transaction) => {
    const draft = createDraft({ ...newRowValues(context, entity.name), stationId, name });
    await saveAndLog({ ...transaction, entity }, [draft], {
      action: 'stationToken',
      pageTitle: entity.title,
      auditAction: '签发',
    });
    return generateToken(transaction.db, Number(draft.values.id));
  });
}

/**
 * A token may have been revoked since the backup was made. It is suspended, so that it can be resumed without a visit
 * to the scale.
 */
export const reviewRestoredTokens: RestoreHook = {
  current: sql`select token_hash, state, revoke_user, revoke_time from station_token`,
  async apply(db, current = '[]') {
    await sql`
      update station_token token set version = token.version + 1, state = coalesce(latest.state, 'suspended'),
        revoke_user = latest.revoke_user, revoke_time = latest.revoke_time
      from station_token restored left join json_to_recordset(${current}::json)
        as latest (token_hash text, state text, revoke_user text, revoke_time timestamptz) using (token_hash)
      where restored.id = token.id and token.token_hash is not null
        and token.state <> 'revoked' and token.state <> coalesce(latest.state, 'suspended')`.execute(db);
    const { length } = await queryRows(db, sql`select from station_token where state = 'suspended'`);
    if (length === 0) return undefined;
    return `Stations' tokens that are suspended: ${length}. Their devices get no permit until you resume them on the page /Setting/StationTokens. Revoke those that were revoked after the backup.`;
  },
};

interface TokenRow extends Pick<EntityRow<'stationToken'>, 'id' | 'stationId' | 'state'> {
  name: string;
  code: string;
  region: string;
  isFresh: boolean | null;
  revision: number;
}

const TOKEN_SQL = `
  select token.id, station_id as "stationId", station.name, station_code as code, division_code as region, state,
    use_time > now() - interval '${USE_TIME_INTERVAL_SECONDS} seconds' as "isFresh", (select number from qiping.revision) as revision
  from station_token token join station on station.id = station_id
  where token_hash = $1 and state <> 'revoked' and is_valid`;

export const authenticateStation: Authenticate = async (token, { database: { sql: db } }) => {
  const [found] = await queryPrepared<TokenRow>(db, TOKEN_SQL, [sha256(token)]);
  if (!found)
    throw new RequestError('unauthorized', msg('这不是有效的接入凭证：它可能已被吊销，或其单位已停用'));
  if (found.state !== 'active')
    throw new RequestError('unauthorized', msg('系统已从备份恢复，这个接入凭证须经管理员确认后才能继续使用'));
  const { id, stationId, name, code, region, revision } = found;
  if (!found.isFresh) await sql`update station_token set use_time = now() where id = ${id}`.execute(db);
  return {
    kind: 'station',
    role: 'station',
    login: code,
    name,
    unit: { id: stationId, name },
    reach: { equals: stationId },
    region,
    revision,
  };
};
