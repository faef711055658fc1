import type { Command } from '../command.ts';
import { importCommand as base, runImport } from '../import.ts';
import { requireStation } from './stations.ts';

export const importCommand: Command = {
  ...base,
  usage: `${base.usage} [--station CODE]`,
  values: [...(base.values ?? []), 'station'],
  run: (invocation) =>
    runImport(invocation, async (runtime) => {
      const code = invocation.value('station');
      return { stationId: code ? (await requireStation(runtime, code)).id : undefined };
    }),
};
