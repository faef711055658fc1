import js from '@eslint/js';
import hooks from 'eslint-plugin-react-hooks';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

export default defineConfig(
  { ignores: ['**/dist/', '.data/'] },
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: { console: 'readonly', process: 'readonly' } } },
  {
    files: ['{engine,plugins,app,scripts}/**/*.{ts,tsx}'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      // A value's type comes from its field at run time, so that String(value) is meant wherever it stands.
      '@typescript-eslint/no-base-to-string': 'off',
      eqeqeq: 'error',
    },
  },
  { files: ['{engine,plugins,app,docs}/**/web/**/*.{ts,tsx}'], extends: [hooks.configs.flat.recommended] },
);
