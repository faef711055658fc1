import { pick } from 'lodash-es';
import type { JsonObject } from '../../schema/json.ts';
import { Documents } from '../../schema/load/documents.ts';
import { inRegionFolder } from '../../schema/load/layers.ts';
import { NO_REGION } from '../../schema/region-code.ts';
import { jsonText } from '../../schema/design/json-text.ts';
import { patchBetween } from '../../schema/design/page-patch.ts';
import type { PatchFile } from '../../schema/design/protocol.ts';
import { requireValidDraft } from './validate-draft.ts';
import { mergedPage, type DesignTarget } from './design-target.ts';

/** The file that gives the draft. If the region has a file for the page, this one takes its place. */
export function buildPatchFile(target: DesignTarget, text: unknown): PatchFile {
  const { layers, location } = target;
  const { draft } = requireValidDraft(target, text);
  const replaced = layers.findLast(
    ({ kind, name, region = NO_REGION }) =>
      kind === 'page' && name === location.page && region === location.divisionCode,
  );
  const kept = pick(replaced?.json, 'extends') as JsonObject;
  const rest = layers.map((layer) => (layer === replaced ? { ...layer, json: kept } : layer));
  const base = mergedPage(new Documents(rest, []), location.page) ?? {};
  return {
    place: inRegionFolder(location.divisionCode, `pages/${location.page}.json`),
    text: jsonText({ ...kept, ...patchBetween(base, draft) }),
  };
}
