import type { Plugin } from 'qiping/plugin';
import { streamAddress } from '../stream-address.ts';
import { sunshineScreenRoute } from './cameras.ts';
import { feedRoute } from './feed.ts';

export default {
  name: 'sunshine',
  requires: ['filling', 'login'],
  routes: [sunshineScreenRoute, feedRoute],
  checks: { streamAddress },
} satisfies Plugin;
