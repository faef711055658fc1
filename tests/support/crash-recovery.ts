/** Kills a real server again and again amid writes, and then holds its database to what it had answered. */
import { createHash, randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { CompiledQuery } from 'kysely';
import { countBy, filter, keyBy, map, omit, some, times } from 'lodash-es';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { withRuntime } from '../../app/commands/command.ts';
import { SeededRandom } from '../../app/demo/random.ts';
import { operatorContext } from '../../app/install.ts';
import { JOBS_PAGE } from '../../engine/schema/protocol.ts';
import { createStationToken } from '../../plugins/filling/server/station-tokens.ts';
import { findAccountByLogin } from '../../plugins/login/server/accounts.ts';
import { openSession } from '../../plugins/login/server/sessions.ts';
import { useCopy } from './city.ts';
import { serving } from './command.ts';
import { withStorage } from './database-contents.ts';
import { csv, line } from './ledger.ts';
import { month, PDF } from './workflows.ts';
import { filled, fromNow } from './filling-records.ts';

const SIZES = { upload: 20, import: 150, approval: 10 };
const IMPORT = '/api/import/cylinder';
const APPROVE = '/api/samr/Apply/Audit?auditResult=1';
const ATTACH = '/api/forms/Register/Scrap/add?Field=documents';

const PAUSES_MS = { upload: 5, import: 5, approval: 20, file: 60, job: 1500 };

const rowsIn = async (db, text) => (await db.executeQuery(CompiledQuery.raw(text))).rows;

function signIn(copy) {
  return withRuntime(copy, async (runtime) => {
    const db = runtime.database.sql;
    const tokenOf = async (login) => openSession(db, (await findAccountByLogin(runtime, login)).id, 'script');
    await rowsIn(
      db,
      `insert into qiping.parameter_value values ('${runtime.installation.region}', 'auditRegistration', 'true')`,
    );
    const scale = await createStationToken(operatorContext(runtime), 1, 'test');
    return { scale, station: await tokenOf('station'), district: await tokenOf('district') };
  });
}

function form(content, name) {
  const body = new FormData();
  body.set('file', new Blob([content]), name);
  return body;
}

/** One of its rows is refused, so that its import stores a workbook too. */
function ledger(name) {
  const codes = times(SIZES.import, (index) => `${name}X${index}`);
  const lines = codes.map((code) => line(code, { 制造年月: month(-12) }));
  return { codes, body: form(csv([...lines, line(`${name}X`, { 制造年月: name })]), `${name}.csv`) };
}

/** Each gives its next write: who sends what where, what must be in the answer, and the codes of its rows. */
function writers(random) {
  const [waiting, known] = [[], ['NOBODY']];
  let minutes = 0;
  return {
    upload(name) {
      const codes = times(SIZES.upload, (index) => `${name}-${index}`);
      // They arrive newest first, so that each batch corrects the verdicts of those before it.
      const records = codes.map((fillingGuid) =>
        filled(random.pick(known.slice(-200)), fromNow(-(minutes += 3)), { fillingGuid }),
      );
      const reply = { results: codes.map(() => ({ status: 'stored' })) };
      return { as: 'scale', url: '/api/device/fillings', body: { records }, reply, codes };
    },
    import(name) {
      const { codes, body } = ledger(name);
      const after = () => (waiting.push(...codes), known.push(...codes.slice(0, 30)));
      return { as: 'station', url: IMPORT, body, reply: { accepted: codes.length }, codes, after };
    },
    job: (name) => ({
      as: 'station',
      url: `${IMPORT}?isBackground=true`,
      reply: { state: 'waiting' },
      ...ledger(name),
    }),
    approval() {
      const codes = waiting.splice(0, random.pick([1, 1, SIZES.approval]));
      const reply = { changed: codes.length };
      return codes[0] && { as: 'district', url: APPROVE, body: { barcode: codes }, reply, codes };
    },
    file() {
      const content = Buffer.concat([PDF, randomBytes(random.between(1, 500_000))]);
      const key = `${createHash('sha256').update(content).digest('hex')}.pdf`;
      return { as: 'station', url: ATTACH, body: form(content, 'a.pdf'), reply: { key }, codes: [key] };
    },
  };
}

/** One life of the server. It is killed at a random moment once every writer has had an answer. */
async function live(copy, tokens, moments, makers, writes) {
  const server = await serving(copy);
  const [first, faults] = [writes.length, []];
  let isKilled = false;
  async function keepWriting([kind, make]) {
    while (!isKilled) {
      const name = `K${writes.length}`;
      const next = make(name);
      if (next) {
        const write = { kind, name, codes: next.codes, isAnswered: false };
        writes.push(write);
        const isJson = !(next.body instanceof FormData);
        const answer = await fetch(server.origin + next.url, {
          method: 'POST',
          body: isJson ? JSON.stringify(next.body) : next.body,
          headers: {
            authorization: `Bearer ${tokens[next.as]}`,
            ...(isJson && { 'content-type': 'application/json' }),
          },
        })
          .then((response) => response.json())
          .catch((error) => (isKilled ? undefined : Promise.reject(error)));
        if (!answer) return;
        // The jobs of killed servers count as open until they are missed.
        write.isAnswered = !(kind === 'job' && answer.code === 'tooManyRequests');
        if (write.isAnswered) expect(answer).toMatchObject(next.reply);
        next.after?.();
      }
      await sleep(PAUSES_MS[kind]);
    }
  }
  const writing = Object.entries(makers).map((each) =>
    keepWriting(each).catch((error) => faults.push(error)),
  );
  const isAnswered = (kind) => kind === 'job' || some(writes.slice(first), { kind, isAnswered: true });
  try {
    await vi.waitUntil(() => faults.length > 0 || Object.keys(makers).every(isAnswered), 90_000);
    await sleep(moments.between(0, 1200));
  } finally {
    isKilled = true;
    await server.stop('SIGKILL');
    await Promise.all(writing);
  }
  if (faults[0]) throw faults[0];
}

/** Lets a last server take up the jobs of the killed ones. */
async function finishJobs(copy, tokens) {
  const server = await serving(copy);
  const get = async (url) =>
    (await fetch(server.origin + url, { headers: { authorization: `Bearer ${tokens.station}` } })).json();
  const { url } = await get(`/api/pages/${JOBS_PAGE}`);
  const isOver = async () =>
    (await get(url)).list.every(({ state }) => !['waiting', 'running'].includes(state));
  await vi.waitUntil(isOver, { timeout: 180_000, interval: 1000 }).finally(() => server.stop());
}

/** Deleting every row takes its share out of each total, so that any total that is left was wrong. */
async function wrongTotals(database) {
  const db = await database.sql.startTransaction().execute();
  const keys = await rowsIn(
    db,
    `select format('alter table %s drop constraint %I', conrelid::regclass, conname) as drop
    from pg_constraint where contype = 'f' and conparentid = 0 and confrelid = 'cylinder'::regclass`,
  );
  for (const { drop } of keys) await rowsIn(db, drop);
  for (const table of ['filling', 'filling_check', 'cylinder']) await rowsIn(db, `delete from ${table}`);
  const wrong = {};
  for (const { tablename } of await rowsIn(
    db,
    `select tablename from pg_tables where tablename ~ '^(filling|filling_check|cylinder)_rollup'`,
  ))
    wrong[tablename] = (await rowsIn(db, `select 1 from ${tablename} where row_count <> 0`)).length;
  await db.rollback().execute();
  return wrong;
}

async function findings({ database, files }) {
  const rows = (text) => rowsIn(database.sql, text);
  const whole = new Set();
  const short = [];
  for (const key of [...(await files.keys())].filter((each) => /^[0-9a-f]{64}\./.test(each))) {
    const hash = createHash('sha256')
      .update((await files.get(key)).content)
      .digest('hex');
    if (key.startsWith(hash)) whole.add(key);
    else short.push(key);
  }
  return {
    whole,
    short,
    guids: countBy(await rows('select filling_guid from filling'), 'filling_guid'),
    cylinders: keyBy(
      await rows(`
        select barcode, approval_status as status, audit_time is not null as stamped,
          (select count(*) from qiping.audit_log where entity = 'cylinder' and row_id = cylinder.id and action like '%/approve') as logged,
          (select count(*) from cylinder_change where cylinder_id = cylinder.id) as changes,
          (select count(*) from filling where cylinder_barcode = barcode
            and (cylinder_id is not null) <> (cylinder.approval_status = 3)) as astray
        from cylinder where barcode like 'K%'`),
      'barcode',
    ),
    batches: await rows('select file_name, accepted, refused_rows from import_batch'),
    logged: countBy(await rows(`select label from qiping.audit_log where action = 'import'`), 'label'),
    jobs: keyBy(await rows('select file_name, state, losses from qiping.background_job'), 'file_name'),
    totals: await wrongTotals(database),
  };
}

const PENDING = { status: 1, stamped: false, logged: 0, changes: 0, astray: 0 };
const APPROVED = { status: 3, stamped: true, logged: 1, changes: 1, astray: 0 };

/** For each kind of write, its traces in the database and the files: each 1 if it was made, and 0 if not. */
const TRACES = {
  upload: ({ codes }, { guids }) => codes.map((code) => guids[code] ?? 0),
  import({ name, codes }, { cylinders, batches, logged, whole }) {
    const own = filter(batches, { file_name: `${name}.csv` });
    const isKept = own[0]?.accepted === codes.length && whole.has(own[0].refused_rows);
    return [
      ...codes.map((code) => Number(code in cylinders)),
      own.length,
      Number(isKept),
      logged[`${name}.csv`] ?? 0,
    ];
  },
  job(write, found) {
    const job = found.jobs[`${write.name}.csv`];
    return [...TRACES.import(write, found), ...(job ? [Number(job.state === 'done')] : [])];
  },
  approval: ({ codes }, { cylinders }) => codes.map((code) => Number(cylinders[code]?.status === 3)),
  file: ({ codes: [key] }, { whole }) => [Number(whole.has(key))],
};

/** With `jobs` there are background imports too, which take half a minute more to be missed and run again. */
export function surviveKills(rounds, seed, { jobs = false } = {}) {
  const makers = omit(writers(new SeededRandom(seed)), jobs ? [] : 'job');
  describe(`after ${rounds} kills`, () => {
    const copy = useCopy();
    const writes = [];
    let found;
    beforeAll(async () => {
      const [tokens, moments] = [await signIn(copy), new SeededRandom(seed + 1)];
      for (let round = 0; round < rounds; round++) await live(copy, tokens, moments, makers, writes);
      if (jobs) await finishJobs(copy, tokens);
      found = await withStorage(copy, findings);
    }, rounds * 90_000);

    test.each(Object.keys(makers))(
      'each %s that was answered is there, and any other is whole or absent',
      (kind) => {
        const outcomes = countBy(filter(writes, { kind }), (write) => {
          // A job whose server is killed three times says that it has failed.
          const { state, losses } = found.jobs[`${write.name}.csv`] ?? {};
          const isOwed = write.isAnswered && !(state === 'failed' && losses === 2);
          const traces = [...new Set(TRACES[kind](write, found))].join();
          return `${isOwed ? 'owed' : 'not owed'}, ${{ 0: 'absent', 1: 'whole' }[traces] ?? `half-made ${write.name}`}`;
        });
        if (rounds > 9) console.log(kind, outcomes);
        expect(outcomes['owed, whole']).toBeGreaterThanOrEqual(kind === 'job' ? 1 : rounds);
        expect(['owed, whole', 'not owed, whole', 'not owed, absent']).toEqual(
          expect.arrayContaining(Object.keys(outcomes)),
        );
      },
    );

    test('the kills came in the middle of writes', () => {
      expect(filter(writes, { isAnswered: false }).length).toBeGreaterThanOrEqual(rounds);
    });

    test("each cylinder's stamps, log, history and fillings agree with its state", () => {
      for (const { barcode, ...state } of Object.values(found.cylinders))
        expect(state, barcode).toEqual(state.status === 3 ? APPROVED : PENDING);
    });

    test('no file is short, and no total is wrong', () => {
      expect(found.short).toEqual([]);
      expect(found.totals).toMatchObject({ filling_rollup: 0, cylinder_rollup: 0 });
      expect(filter(map(found.totals))).toEqual([]);
    });
  });
}
