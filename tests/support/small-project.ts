import { join } from 'node:path';
import { expect } from 'vitest';
import { loadRegistry } from '../../app/plugins.ts';
import { readProject } from '../../app/project-file.ts';
import { createRegistry } from '../../engine/server/plugin-registry.ts';
import { scratchFolder, useCity, writeSchemas } from './city.ts';
import { qiping } from './command.ts';

/** A running server for a project of these files, by their paths, on a new installation. */
export function useSmallProject(files, plugin = {}) {
  const cwd = writeSchemas(scratchFolder(), files);
  const project = readProject(cwd);
  const app = useCity({
    folder: join(cwd, 'schemas'),
    project,
    parts: async () =>
      createRegistry([...(await loadRegistry([], { project })).plugins, { name: 'test', ...plugin }]),
    staysWhole: true,
    fill(copy) {
      for (const command of [['migration', '--write'], ['init']])
        expect(qiping({ ...copy, cwd }, ...command)).toMatchObject({ status: 0, stderr: '' });
    },
  });
  return Object.assign(app, { project, cwd });
}
