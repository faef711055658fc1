import type { ServerPlugin } from '../../../engine/server/plugin.ts';
import { streamAddress } from '../stream-address.ts';
import { sunshineScreenRoute } from './cameras.ts';
import { feedRoute } from './feed.ts';

export const sunshine: ServerPlugin = { routes: [sunshineScreenRoute, feedRoute], checks: { streamAddress } };
