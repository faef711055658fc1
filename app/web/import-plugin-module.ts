import { PLUGIN_ASSETS } from '../../engine/schema/protocol.ts';

const importWebApi = (): Promise<unknown> => import('./shared/qiping-web.ts');

/** Imports a file of a plugin's web folder, such as `due/cells/monthsLeft.js`. */
export async function importPluginModule<Exported>(path: string): Promise<{ default: Exported }> {
  // The file imports `qiping/web` by its address, but only the app's own import also loads its style sheets.
  await importWebApi();
  return (await import(/* @vite-ignore */ PLUGIN_ASSETS + path)) as { default: Exported };
}
