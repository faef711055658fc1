/**
 * Projects and their tasks. A write to a task locks its project, and a write to a project changes no existing task.
 * This keeps the counts right and avoids deadlocks.
 */
import { filter, map, max } from 'lodash-es';
import { reaches } from '../../../engine/schema/access.ts';
import { isBelow, lineageOf } from '../../../engine/schema/division.ts';
import { complaint } from '../../../engine/schema/form-schema.ts';
import type { Row, Values } from '../../../engine/schema/json.ts';
import { phrase } from '../../../engine/schema/phrase.ts';
import type { Effect, SaveRule } from '../../../engine/server/plugin.ts';
import { Refusal } from '../../../engine/server/refusal.ts';
import { refuse } from '../../../engine/server/write/admit-form.ts';
import { type Draft, touches, type Writing } from '../../../engine/server/write/draft.ts';
import { addRows, holdRows, revise, storedWith, turnTo } from '../../../engine/server/write/revise.ts';
import { asksForDeadline, checkNewDeadline, expectDeadlineAhead } from './deadlines.ts';
import { keepEveryStep } from './steps.ts';

/** Maps each kind of unit to the task's ref field and the entity that it refers to. */
const UNITS = {
  station: { field: 'stationId', entity: 'station' },
  institution: { field: 'institutionId', entity: 'institution' },
  bureau: { field: 'bureauId', entity: 'regulator' },
};
type UnitKind = keyof typeof UNITS;

function addressTo(unitKind: UnitKind, unit: Row): Values {
  return {
    ...Object.fromEntries(Object.values(UNITS).map(({ field }) => [field, null])),
    [UNITS[unitKind].field]: unit.id,
    unitKind,
    unitKey: `${unitKind}:${unit.id}`,
    unitName: unit.name ?? unit.regulatorName,
  };
}

function isWithin(project: Row, unitKind: UnitKind, unit: Row): boolean {
  const [code, above] = [String(unit.divisionCode), String(project.divisionCode)];
  return unitKind === 'bureau' ? isBelow(code, above) : lineageOf(code).includes(above);
}

async function tasksOf(writing: Writing, projectId: unknown): Promise<Row[]> {
  const tasks = await storedWith(writing, 'superviseTask', 'projectId', [projectId]);
  return tasks.filter(({ state }) => state !== 'cancelled');
}

export const projectRule: SaveRule = async (drafts, writing) => {
  for (const draft of drafts.filter((each) => touches(each, 'deadline'))) {
    expectDeadlineAhead(writing, draft);
    const day = max(map(await tasksOf(writing, draft.values.id), 'deadline').map(String));
    if (day && String(draft.values.deadline) < day)
      draft.problems.push({
        field: 'deadline',
        message: phrase('已有任务的期限是 {day}，不能比它早', { day }),
      });
  }
};

async function assign(writing: Writing, { values, problems }: Draft, project: Row): Promise<void> {
  if (!reaches(writing.caller, String(project.bureauCode)))
    throw new Refusal('forbidden', phrase('上级立项的项目只能由上级下达任务'));
  const kind = values.unitKind as UnitKind;
  const { field, entity } = UNITS[kind];
  const [unit] = await storedWith(writing, entity, 'id', [values[field]]);
  if (!unit) problems.push({ field, message: complaint('required') });
  else if (!isWithin(project, kind, unit))
    problems.push({ field, message: phrase('不是项目所在地区下辖的单位') });
  else if (unit.isValid === false) problems.push({ field, message: phrase('该单位已停用') });
  else Object.assign(values, addressTo(kind, unit));
  values.deadline ??= project.deadline;
}

function expectDeadlineWithin(writing: Writing, draft: Draft, project: Row): void {
  checkNewDeadline(writing, draft);
  if (String(draft.values.deadline) > String(project.deadline))
    draft.problems.push({
      field: 'deadline',
      message: phrase('不能晚于 {day}', { day: String(project.deadline) }),
    });
}

export const taskRule: SaveRule = async (drafts, writing) => {
  const projects = await holdRows(writing, 'superviseProject', map(drafts, 'values.projectId'));
  for (const draft of drafts) {
    const project = projects.get(draft.values.projectId);
    if (project?.state !== 'open') {
      draft.problems.push({ message: phrase('项目已经结束'), isConflict: true });
      continue;
    }
    if (!draft.before) await assign(writing, draft, project);
    if (asksForDeadline(writing) || touches(draft, 'deadline')) expectDeadlineWithin(writing, draft, project);
  }
};

async function recount(writing: Writing, projectIds: unknown[]): Promise<void> {
  const changes = [];
  for (const id of new Set(projectIds.map(Number))) {
    const tasks = await tasksOf(writing, id);
    const [taskCount, doneCount] = [tasks.length, filter(tasks, { state: 'accepted' }).length];
    // Rounded down, so that only a finished project shows 100.
    changes.push({ id, taskCount, doneCount, progress: Math.floor((100 * doneCount) / (taskCount || 1)) });
  }
  await revise(turnTo(writing, 'superviseProject', writing.action?.title), changes);
}

export const keepEveryStepAndCountTasks: Effect = async (tasks, writing, drafts) => {
  await keepEveryStep(tasks, writing, drafts);
  await recount(writing, map(tasks, 'projectId'));
};

export const assignToStations: Effect = async (projects, writing, drafts) => {
  for (const draft of drafts) expectDeadlineAhead(writing, draft);
  refuse(
    writing,
    'conflict',
    drafts.flatMap(({ problems }) => problems),
  );
  const stations = await storedWith(writing, 'station', 'isValid', [true]);
  for (const project of projects) {
    const assigned = new Set(map(await tasksOf(writing, project.id), 'stationId'));
    await addRows(
      writing,
      'superviseTask',
      stations
        .filter((station) => isWithin(project, 'station', station) && !assigned.has(station.id))
        .map((station) => ({
          ...addressTo('station', station),
          projectId: project.id,
          deadline: project.deadline,
        })),
    );
  }
  await recount(writing, map(projects, 'id'));
};
