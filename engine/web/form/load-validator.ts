// Only RJSF needs this large polyfill, and every form loads its validator through this module.
import 'core-js/modules/web.structured-clone.js';
import type { ValidatorType } from '@rjsf/utils';
import { createPrecompiledValidator, type ValidatorFunctions } from '@rjsf/validator-ajv8';
import { isEqual } from 'lodash-es';
import type { FormView } from '../../schema/view/views.ts';

/** The helpers that ajv's generated code asks for, by the names that it uses. */
const HELPERS: Record<string, { default: unknown }> = {
  'ajv/dist/runtime/ucs2length': { default: (text: string): number => [...text].length },
  'ajv/dist/runtime/equal': { default: isEqual },
};

interface ValidatorModule {
  default: (require: (name: string) => unknown) => ValidatorFunctions;
}

export async function loadValidator({
  validatorUrl,
  schema,
}: Pick<FormView, 'validatorUrl' | 'schema'>): Promise<ValidatorType> {
  const module = (await import(/* @vite-ignore */ validatorUrl)) as ValidatorModule;
  return createPrecompiledValidator(
    module.default((name) => HELPERS[name]),
    schema,
  );
}
