import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withRuntime } from '../../../../app/commands/command.ts';
import { operatorContext } from '../../../../app/install.ts';
import { writeArchive } from '../../../../engine/server/backup/archive.ts';
import { backUp } from '../../../../engine/server/backup/back-up.ts';
import { createRow, deleteRow } from '../../../../engine/server/write/write-rows.ts';
import { useCopy } from '../../../support/city.ts';
import { runOrThrow } from '../../../support/command.ts';
import { useSmallProject } from '../../../support/small-project.ts';
import { VALIDATED_FILES } from '../../../support/validated-project.ts';

const app = useSmallProject(VALIDATED_FILES);
const empty = useCopy(() => undefined);

const addOrder = (runtime) =>
  createRow({ ...operatorContext(runtime), now: new Date('2030-06-01') }, 'order', {});

test('a restored sequence does not give the number of a deleted row again', async () => {
  const { runtime, project, cwd, folder } = app;
  await addOrder(runtime);
  await deleteRow(operatorContext(runtime), 'order', (await addOrder(runtime)).id);
  const file = join(cwd, 'shop.backup');
  await writeArchive(file, (add) => backUp(runtime.database.sql, runtime.files, add));
  runOrThrow({ ...empty, cwd }, 'restore', file);
  const { number } = await withRuntime({ ...empty, project, schemas: folder }, addOrder);
  expect(number).toBe('PO2030-0003');
});
