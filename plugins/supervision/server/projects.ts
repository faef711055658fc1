/**
 * Projects and their tasks. A write to a task locks its project, and a write to a project changes no existing task.
 * This keeps the counts right and avoids deadlocks.
 */
import { filter, map, max } from 'lodash-es';
import {
  applyUpdates,
  canManageRegion,
  changesAny,
  type Draft,
  type Effect,
  type EntityRow,
  findStoredRows,
  insertUnchecked,
  isBelow,
  lineageOf,
  lockRows,
  msg,
  RequestError,
  type SaveRule,
  switchEntity,
  throwIfProblems,
  validationMessage,
  type Values,
  withoutScope,
  type WriteContext,
} from 'qiping/plugin';
import { checkDeadlineNotPast, checkNewDeadline, hasDeadlineInput } from './deadlines.ts';

/** Maps each kind of unit to the task's ref field and the entity that it refers to. */
const UNITS = {
  station: { field: 'stationId', entity: 'station' },
  institution: { field: 'institutionId', entity: 'institution' },
  bureau: { field: 'bureauId', entity: 'regulator' },
};
type UnitKind = keyof typeof UNITS;

function buildAssigneeValues(unitKind: UnitKind, unit: EntityRow): Values {
  return {
    ...Object.fromEntries(Object.values(UNITS).map(({ field }) => [field, null])),
    [UNITS[unitKind].field]: unit.id,
    unitKind,
    unitKey: `${unitKind}:${unit.id}`,
    unitName: unit.name ?? unit.regulatorName,
  };
}

function isWithin(project: EntityRow, unitKind: UnitKind, unit: EntityRow): boolean {
  const [code, above] = [String(unit.divisionCode), String(project.divisionCode)];
  return unitKind === 'bureau' ? isBelow(code, above) : lineageOf(code).includes(above);
}

async function readActiveTasks(context: WriteContext, projectId: unknown): Promise<EntityRow[]> {
  const tasks = await findStoredRows(
    withoutScope(context, "a project's progress counts all its tasks"),
    'superviseTask',
    'projectId',
    [projectId],
  );
  return tasks.filter(({ state }) => state !== 'cancelled');
}

export const projectRule: SaveRule = async (drafts, context) => {
  for (const draft of drafts.filter((each) => changesAny(each, 'deadline'))) {
    checkDeadlineNotPast(context, draft);
    const day = max(map(await readActiveTasks(context, draft.values.id), 'deadline').map(String));
    if (day && String(draft.values.deadline) < day)
      draft.problems.push({
        field: 'deadline',
        message: msg('已有任务的期限是 {day}，不能比它早', { day }),
      });
  }
};

async function assignTask(
  context: WriteContext,
  { values, problems }: Draft,
  project: EntityRow,
): Promise<void> {
  if (!canManageRegion(context.caller, String(project.bureauCode)))
    throw new RequestError('forbidden', msg('上级立项的项目只能由上级下达任务'));
  const kind = values.unitKind as UnitKind;
  const { field, entity } = UNITS[kind];
  const [unit] = await findStoredRows(
    withoutScope(context, 'a task may go to any unit of the project'),
    entity,
    'id',
    [values[field]],
  );
  if (!unit) problems.push({ field, message: validationMessage('required') });
  else if (!isWithin(project, kind, unit))
    problems.push({ field, message: msg('不是项目所在地区下辖的单位') });
  else if (unit.isValid === false) problems.push({ field, message: msg('该单位已停用') });
  else Object.assign(values, buildAssigneeValues(kind, unit));
  values.deadline ??= project.deadline;
}

function checkDeadlineWithinProject(context: WriteContext, draft: Draft, project: EntityRow): void {
  checkNewDeadline(context, draft);
  if (String(draft.values.deadline) > String(project.deadline))
    draft.problems.push({
      field: 'deadline',
      message: msg('不能晚于 {day}', { day: String(project.deadline) }),
    });
}

export const taskRule: SaveRule = async (drafts, context) => {
  const projects = await lockRows(
    withoutScope(context, 'a project may belong to a higher bureau'),
    'superviseProject',
    map(drafts, 'values.projectId'),
  );
  for (const draft of drafts) {
    const project = projects.get(draft.values.projectId);
    if (project?.state !== 'open') {
      draft.problems.push({ message: msg('项目已经结束'), isConflict: true });
      continue;
    }
    if (!draft.before) await assignTask(context, draft, project);
    if (hasDeadlineInput(context) || changesAny(draft, 'deadline'))
      checkDeadlineWithinProject(context, draft, project);
  }
};

async function updateProjectProgress(context: WriteContext, projectIds: unknown[]): Promise<void> {
  const changes = [];
  for (const id of new Set(projectIds.map(Number))) {
    const tasks = await readActiveTasks(context, id);
    const [taskCount, doneCount] = [tasks.length, filter(tasks, { state: 'accepted' }).length];
    // Rounded down, so that only a finished project shows 100.
    changes.push({ id, taskCount, doneCount, progress: Math.floor((100 * doneCount) / (taskCount || 1)) });
  }
  await applyUpdates(switchEntity(context, 'superviseProject', context.action?.title), changes);
}

export const countTasks: Effect = (tasks, context) => updateProjectProgress(context, map(tasks, 'projectId'));

export const assignToStations: Effect = async (projects, context, drafts) => {
  for (const draft of drafts) checkDeadlineNotPast(context, draft);
  throwIfProblems(
    context,
    'conflict',
    drafts.flatMap(({ problems }) => problems),
  );
  const stations = await findStoredRows(
    withoutScope(context, "the project's own terms select its stations"),
    'station',
    'isValid',
    [true],
  );
  for (const project of projects) {
    const assigned = new Set(map(await readActiveTasks(context, project.id), 'stationId'));
    await insertUnchecked(
      context,
      'superviseTask',
      stations
        .filter((station) => isWithin(project, 'station', station) && !assigned.has(station.id))
        .map((station) => ({
          ...buildAssigneeValues('station', station),
          projectId: project.id,
          deadline: project.deadline,
        })),
    );
  }
  await updateProjectProgress(context, map(projects, 'id'));
};
