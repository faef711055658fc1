import type { Plugin } from 'qiping/plugin';
import { fileProblems, problemRule } from './problems.ts';
import { scanJob, scanNow } from './scan.ts';

export default {
  name: 'warnings',
  requires: ['archive', 'filling', 'supervision'],
  saveRules: { problem: problemRule },
  effects: { fileProblems, scanNow },
  jobs: { warnings: scanJob },
} satisfies Plugin;
