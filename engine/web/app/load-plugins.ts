import type { SiteView } from '../../schema/view/views.ts';
import type { WebPlugin } from '../web-plugin.ts';
import type { AppConfig } from '../app-state.ts';
import { combinePlugins } from './combine-plugins.ts';

/**
 * The web sides of the plugins that the server runs. A project's plugin that fails to load, or that clashes with an
 * earlier one, is left out, so that it cannot keep anybody from signing in.
 */
export async function loadPlugins(config: AppConfig, { plugins }: SiteView): Promise<Required<WebPlugin>> {
  let combined = combinePlugins([
    config.engine,
    ...plugins.flatMap(({ name }) => config.builtIn[name] ?? []),
  ]);
  for (const { name } of plugins.filter(({ hasWebEntry }) => hasWebEntry)) {
    try {
      combined = combinePlugins([
        combined,
        (await config.importPluginModule<WebPlugin>(`${name}/index.js`)).default,
      ]);
    } catch (error) {
      console.error(`The plugin ${name} is left out.`, error);
    }
  }
  return combined;
}
