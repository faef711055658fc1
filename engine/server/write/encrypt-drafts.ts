import { storedFields } from '../../schema/fields.ts';
import { type Draft, hasChanged, type WriteContext } from './draft.ts';

/** Runs after the checks and rules, which need a secret as it was typed. */
export async function encryptDrafts({ entity, runtime }: WriteContext, drafts: Draft[]): Promise<void> {
  for (const field of storedFields(entity).filter(({ encrypted }) => encrypted))
    for (const draft of drafts) {
      const secret = draft.values[field.name];
      if (typeof secret === 'string' && hasChanged(draft, field))
        draft.values[field.name] = await runtime.keyring.encrypt(secret);
    }
}
