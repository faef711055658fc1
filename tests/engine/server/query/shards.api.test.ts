/** Without a Citus cluster in DATABASE_URL, the statements that are made for one run on tables that stay where they are. */
import { join } from 'node:path';
import { filter, map, noop } from 'lodash-es';
import { describe, expect, test } from 'vitest';
import { withRuntime } from '../../../../app/commands/command.ts';
import { operatorContext } from '../../../../app/install.ts';
import { findNotMatching } from '../../../../engine/server/write/validate.ts';
import { formCluster } from '../../../support/citus.ts';
import { LIST, scratchFolder, useCity, useCopy, writeSchemas } from '../../../support/city.ts';
import { qiping } from '../../../support/command.ts';
import { contentsOf, withStorage } from '../../../support/database-contents.ts';
import { citusNodes, queryAt } from '../../../support/scratch-database.ts';

const isCitus = (await citusNodes()).length > 0;

describe('a sharded table is asked in other words', () => {
  const schemas = {
    'pages/GasCylinder/Filled.json': {
      kind: 'list',
      title: '充装记录',
      source: { entity: 'cylinder' },
      endpoint: { path: '/api/filled' },
      columns: { barcode: {}, fillingCount: { sortable: true }, lastFillingTime: {} },
    },
  };
  const [plain, spread] = [useCity({ schemas, staysWhole: true }), useCity({ schemas })];

  async function expectTheSame(read) {
    if (!isCitus) spread.runtime.shardedTables = ['filling', 'filling_check'];
    const answers = await read(plain);
    expect(await read(spread)).toEqual(answers);
    return answers;
  }

  test.each(['district', 'station'])(
    'and every page of %s answers the same',
    { tags: ['soak'] },
    async (login) => {
      const { pages } = operatorContext(plain.runtime).catalog;
      const opened = filter(await plain.get(login, '/api/pages'), ({ id }) => {
        const { hasSource, requireFilter } = pages.get(id);
        return hasSource && !requireFilter;
      });
      const answers = await expectTheSame((city) =>
        Promise.all(opened.map(({ url }) => city.get(login, url))),
      );
      expect(filter(answers, 'totalCount').length).toBeGreaterThan(40);
    },
  );

  test("and a cylinder's fillings are counted, gathered, sorted by and filtered by the same", async () => {
    const [most, none, filledThere] = await expectTheSame((city) =>
      Promise.all([
        ...['desc', 'asc'].map((SortOrder) =>
          city.get('admin', '/api/filled', { SortField: 'fillingCount', SortOrder }),
        ),
        city.get('city', LIST, { FillingStationId: 1, RegulatorId: 1, ExtraFields: 'fillingStationId' }),
      ]),
    );
    expect(most.list[0].fillingCount).toBeGreaterThan(1);
    expect(none.list[0]).toMatchObject({ fillingCount: 0, lastFillingTime: null });
    expect(filledThere.list[0].fillingStationId).toContain(1);
  });

  test('and a draft that is the first to refer to a filling is judged by that filling', async () => {
    const failed = await expectTheSame(async (city) => {
      const context = operatorContext(city.runtime);
      const entity = context.catalog.entities.get('warningEvidence');
      const path = [
        entity.fields.get('fillingId'),
        context.catalog.entities.get('filling').fields.get('stationId'),
      ];
      await city.sql('delete from warning_evidence');
      const drafts = (
        await city.sql(
          'select min(id) as id from filling where station_id < 3 group by station_id order by station_id',
        )
      ).map(({ id }) => ({ values: { fillingId: id } }));
      const others = await findNotMatching({ ...context, entity }, { kind: 'in', path, values: [1] }, drafts);
      return drafts.map((draft) => others.includes(draft));
    });
    expect(failed).toEqual([false, true]);
  });
});

describe('qiping distribute', () => {
  const copy = useCopy();

  test.each([
    [[], 'coordinator of a Citus cluster in DATABASE_URL'],
    [['--shards', '0'], '--shards takes 1 or more'],
  ])('%j says what is wrong', (args, cause) => {
    expect(qiping(copy, 'distribute', ...args)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(cause),
    });
  });

  describe.runIf(isCitus)('on a cluster', () => {
    const [restored, extended] = [useCopy(() => undefined), useCopy()];
    const SEALED = {
      fields: {
        sealNo: { title: 'Seal', type: 'code', index: true },
        sealer: { title: 'Sealer', type: 'text', required: true, default: '$$' },
      },
      rollups: { recency: { by: ['stationId', 'sealNo'] } },
    };

    test('loses nothing on the way there, or back through a backup', async () => {
      const backup = join(scratchFolder(), 'cluster.backup');
      const before = await withStorage(copy, contentsOf);
      await formCluster(copy.databaseUrl);
      const said = [['distribute'], ['distribute'], ['backup', backup], ['restore', backup, '--force']].map(
        (args) => qiping(copy, ...args),
      );
      expect(map(said, ({ stdout, stderr }) => stdout + stderr)).toEqual([
        'Spread filling, filling_check, filling_check_rollup, filling_rollup, filling_rollup_operators, filling_rollup_recency over the workers.\n',
        'The tables are on the workers already.\n',
        expect.stringMatching(/^Saved \d+ rows/),
        expect.stringContaining('Restore into a new one'),
      ]);
      expect(qiping(restored, 'restore', backup).status).toBe(0);
      expect(await withStorage(restored, contentsOf)).toEqual(before);
    });

    test('a roll-up that cannot lie beside its rows is refused before it is made', async () => {
      const schemas = writeSchemas(scratchFolder(), {
        'entities/fillingCheck.json': { rollups: { sources: { by: ['source'] } } },
      });
      expect(qiping(copy, 'migration', '--write', '--schemas', schemas).status).toBe(0);
      await expect(withRuntime({ ...copy, schemas }, noop)).rejects.toThrow('needs stationId in its "by"');
      expect(await queryAt(copy.databaseUrl, 'select name from folder_migration')).toEqual([]);
    });

    test("a later migration's roll-up follows the rows to the workers, and keeps up with them", async () => {
      const schemas = writeSchemas(scratchFolder(), {
        'entities/fillingCheck.json': { rollups: { sources: { by: ['stationId', 'source'] } } },
      });
      expect(qiping(copy, 'migration', '--write', '--schemas', schemas).status).toBe(0);
      await withRuntime({ ...copy, schemas }, ({ shardedTables }) =>
        expect(shardedTables).toContain('filling_check_rollup_sources'),
      );
      const ask = (statement) => queryAt(copy.databaseUrl, statement);
      await ask('delete from filling_check where id % 7 = 0');
      expect(await ask('select sum(row_count) as n from filling_check_rollup_sources')).toEqual(
        await ask('select count(*) as n from filling_check'),
      );
      await withRuntime(copy, noop);
    });

    test('a drafted migration adds fields and an index to a sharded table, and rebuilds its roll-up', async () => {
      await formCluster(extended.databaseUrl);
      expect(qiping(extended, 'distribute').status).toBe(0);
      const schemas = writeSchemas(scratchFolder(), { 'entities/filling.json': SEALED });
      expect(qiping(extended, 'migration', '--write', '--schemas', schemas).status).toBe(0);
      await withRuntime({ ...extended, schemas }, noop);
      const ask = (statement) => queryAt(extended.databaseUrl, statement);
      await ask(`update filling set seal_no = 'A' where id % 7 = 0`);
      expect(await ask(`select sum(row_count) as n from filling_rollup_recency where seal_no = 'A'`)).toEqual(
        await ask('select count(cylinder_id) as n from filling where id % 7 = 0'),
      );
    });
  });
});
