/** Prevents privilege escalation: a designed page must not give anybody more than its author has. */
import { get, isEqual, omit, union, without } from 'lodash-es';
import { MANAGER } from '../../schema/caller.ts';
import { pointerTo } from '../../schema/load/problem.ts';
import { type Message, msg } from '../../schema/messages.ts';
import { EXPORT } from '../../schema/protocol.ts';
import { isAggregateMeasure } from '../../schema/report.ts';
import type { PageSpec } from '../../schema/spec.generated.ts';
import type { DraftProblem } from '../../schema/design/protocol.ts';
import { guardActions } from './guard-actions.ts';
import { guardConditions, guardFields, guardPivot, guardReveals } from './guard-fields.ts';
import { covers, type SourcePage, showsRows } from './source-pages.ts';
import type { LinkedDraft } from './link-draft.ts';
import type { DesignTarget } from './design-target.ts';

export interface GuardContext extends LinkedDraft {
  target: DesignTarget;
  isManager: boolean;
  sourcePages: SourcePage[];
  /** The source pages that include all of the draft's rows. */
  covering: SourcePage[];
  own: SourcePage[];
  addProblem: (keys: string[], why: Message) => void;
}

/** Every other key must stay as the files have it, including keys that are added to the schema later. */
const EDITABLE_KEYS = [
  ...['title', 'description', 'section', 'order', 'mayBeEmpty', 'tree', 'refresh', 'requireFilter'],
  ...['filters', 'columns', 'sort', 'pageSize', 'pageSizes', 'rowLabel', 'shows', 'rowColor', 'export'],
  ...['actions', 'rowActions', 'drill', 'pivot', 'chart', 'tabs', 'waiting', 'source'],
];
const EDITABLE_SOURCE_KEYS = ['where', 'retired', 'closed', 'groupBy', 'buckets', 'emptyPeriods', 'measures'];

function guardKeys({ spec, own, addProblem }: GuardContext): void {
  // A new page is `guarded`, so that a role's wildcard does not grant it.
  const fresh = { kind: spec.kind === 'report' ? 'report' : 'list', guarded: true };
  const fixed = own.at(-1)?.spec ?? { ...fresh, source: { entity: spec.source?.entity } };
  const keysOf = (mine: object = {}, theirs: object = {}): string[] =>
    union(Object.keys(mine), Object.keys(theirs));
  const paths = [
    ...without(keysOf(spec, fixed), ...EDITABLE_KEYS).map((key) => [key]),
    ...without(keysOf(spec.source, fixed.source), ...EDITABLE_SOURCE_KEYS).map((key) => ['source', key]),
    // An entry may be removed together with its action.
    ...Object.keys(spec.waiting ?? {}).map((key) => ['waiting', key]),
  ];
  for (const keys of paths.filter((each) => !isEqual(get(spec, each), get(fixed, each))))
    addProblem(keys, msg('“{key}”只能在文件中修改，请改回原样', { key: keys.join('.') }));
  if (own.length === 0 && !spec.source) addProblem([], msg('新页面需要 source，写明它的实体'));
}

function guardRows({ page, isManager, covering, addProblem }: GuardContext): void {
  if (isManager) return;
  if (covering.length === 0)
    return addProblem(['source'], msg('数据范围超出了您已有的页面：请保留原有的条件，只增加新的条件'));
  const limit = page.export?.limit ?? 0;
  if (page.export && !covering.some((each) => each.grants(EXPORT) && limit <= (each.page.export?.limit ?? 0)))
    addProblem(['export'], msg('您没有导出这些数据的权限'));
}

/** A measure's rows can be opened by drill-down, so a new measure needs a source page that already shows them. */
function guardMeasures({ page, spec, isManager, covering, addProblem }: GuardContext): void {
  const tallyOf = ({ source }: PageSpec, name: string): object =>
    omit(source?.measures?.[name], 'title', 'unit', 'scale');
  for (const [name, measure] of isManager ? [] : (page.report?.measures ?? [])) {
    const isAvailable = (each: SourcePage): boolean =>
      showsRows(each.spec, spec.source?.measures?.[name]?.of) ||
      isEqual(tallyOf(each.spec, name), tallyOf(spec, name));
    if ((isAggregateMeasure(measure) || measure.kind === 'average') && !covering.some(isAvailable))
      addProblem(['source', 'measures', name], msg('您没有能查看这些记录的页面，不能增加或修改对它们的统计'));
  }
}

const STEPS = [
  [guardKeys],
  [guardRows],
  [guardMeasures, guardActions, guardReveals, guardFields, guardPivot, guardConditions],
];

export function checkPrivileges(
  target: DesignTarget,
  draft: LinkedDraft,
  sourcePages: SourcePage[],
): DraftProblem[] {
  const { caller, t } = target.context;
  const problems: DraftProblem[] = [];
  const guardContext: GuardContext = {
    ...draft,
    target,
    isManager: caller.kind === MANAGER,
    sourcePages,
    covering: sourcePages.filter(
      ({ spec, page }) => covers(spec, draft.spec) && (draft.page.omitsClosed || !page.omitsClosed),
    ),
    own: sourcePages.filter(({ isOwn }) => isOwn),
    addProblem: (keys, why) => void problems.push({ pointer: pointerTo(keys), message: t(why) }),
  };
  // Later steps are skipped after a problem, since they would only repeat it.
  for (const rules of STEPS) if (problems.length === 0) for (const rule of rules) rule(guardContext);
  return problems;
}
