import { changesAny, eachDraft, formatInstant, type SaveRule } from 'qiping/plugin';

/** By kind of party: the field that says when it saw that the binding had ended. */
const SEEN_TIME: Record<string, string> = { station: 'endSeenTime', inspection: 'institutionSeenTime' };

/** The party that ends a binding needs no notice of it. */
export const bindingRule: SaveRule = eachDraft((draft, { caller, now }) => {
  const field = SEEN_TIME[caller.kind];
  if (field && draft.values.endTime && changesAny(draft, 'endTime')) draft.values[field] = formatInstant(now);
});
