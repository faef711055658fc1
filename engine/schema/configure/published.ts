/**
 * Applies the pages that were published in the designer on top of the files. An edit that fails `check` is skipped, so
 * stored edits can never stop a server from starting.
 */
import { attempt, chunk, has, isError, sortBy } from 'lodash-es';
import { levelOf } from '../region-code.ts';
import type { JsonObject } from '../json.ts';
import { inRegionFolder, type Layer } from '../load/layers.ts';
import type { Problem } from '../load/problem.ts';
import type { Schemas } from '../link/schemas.ts';

/** A published patch of a page. It is the page's last layer at its region's level. */
export interface PageEdit {
  divisionCode: string;
  page: string;
  /** The version number, counted for each page and region. */
  number: number;
  patch: JsonObject;
}

export interface Published {
  schemas: Schemas;
  skipped: { edit: PageEdit; problems: Problem[] }[];
}

export function pageEditLayer({ divisionCode, page: name, number, patch: json }: PageEdit): Layer {
  const region = divisionCode || undefined;
  return {
    file: `${inRegionFolder(region, `pages/${name}.json`)} (version ${number})`,
    kind: 'page',
    name,
    region,
    json,
    isEdit: true,
  };
}

/**
 * Only an edit that creates a page names its entity. If a file has since declared that page, merging the edit would
 * take it over.
 */
function findNameConflicts(schemas: Schemas, edit: Layer): Problem[] {
  if (!has(edit.json, 'source.entity')) return [];
  const first = schemas.layersOf(edit.region).find(({ kind, name }) => kind === 'page' && name === edit.name);
  const message = `${edit.name} has since been declared by ${first?.file}.`;
  return first === edit ? [] : [{ severity: 'error', file: edit.file, pointer: '', message }];
}

export function findSchemaErrors(schemas: Schemas): Problem[] {
  const found = attempt(() => [
    ...schemas.edits.flatMap((edit) => findNameConflicts(schemas, edit)),
    ...schemas.check(),
  ]);
  return isError(found)
    ? [{ severity: 'error', file: '', pointer: '', message: found.message }]
    : found.filter(({ severity }) => severity === 'error');
}

/** `base` supplies the files. Its own edits are replaced, and the regions that it has already linked are reused. */
export function withPublished(base: Schemas, edits: PageEdit[]): Published {
  const skipped: Published['skipped'] = [];
  let accepted: Schemas | undefined;
  // The edits are tried together. A batch that fails is halved until the faulty edits are found.
  const tryEdits = (batch: PageEdit[]): void => {
    const candidate = (accepted ?? base).withEdits([...(accepted?.edits ?? []), ...batch.map(pageEditLayer)]);
    const problems = findSchemaErrors(candidate);
    if (problems.length === 0) accepted = candidate;
    else if (batch.length === 1) skipped.push({ edit: batch[0] as PageEdit, problems });
    else chunk(batch, Math.ceil(batch.length / 2)).forEach(tryEdits);
  };
  // Wider regions go first so that they win a conflict, and a new list goes before a report that may drill down to it.
  if (edits.length > 0)
    tryEdits(
      sortBy(edits, [(edit) => levelOf(edit.divisionCode), (edit) => edit.patch.kind !== 'list', 'page']),
    );
  return { schemas: accepted ?? base.withEdits([]), skipped };
}
