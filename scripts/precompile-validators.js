/** Compiles the validators of the meta-schemas during the build, so that no command has to at its start. */
import { dirname, join } from 'node:path';
import standalone from 'ajv/dist/standalone/index.js';
import { runnerImport } from 'vite';

/** @type {import('vite').Plugin} */
export const precompileValidators = {
  name: 'precompile-validators',
  load: {
    filter: { id: /engine\/schema\/load\/meta-validators\.ts$/ },
    async handler(id) {
      const source = join(dirname(id), 'meta-schemas.ts');
      /** @type {{ module: typeof import('../engine/schema/load/meta-schemas.ts'), dependencies: string[] }} */
      const { module, dependencies } = await runnerImport(source);
      for (const file of [source, ...dependencies]) this.addWatchFile(file);
      const ajv = module.getMetaAjv();
      const keys = Object.keys(ajv.schemas).filter((key) => /^\w+\.json$/.test(key));
      const names = keys.map((key) => key.replace('.json', ''));
      const exported = Object.fromEntries(names.map((name) => [`${name}Validator`, `${name}.json`]));
      return `${standalone(ajv, exported)}
        const validators = { ${names.map((name) => `${name}: ${name}Validator`).join(', ')} };
        export const getMetaValidator = (name) => validators[name];`;
    },
  },
};
