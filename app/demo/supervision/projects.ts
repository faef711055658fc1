/** Projects that are finished, overdue, called off and under way, with tasks for each kind of unit. */
import type { Values } from '../../../engine/schema/json.ts';
import { actAs } from '../actions.ts';
import type { Unit, Units } from '../archive/units.ts';
import type { DemoContext } from '../context.ts';
import { dayAgo, daysEarlier } from '../past.ts';

const [PROJECTS, TASKS] = ['Regulatory/SuperviseProjects', 'Regulatory/SuperviseTasks'];

interface ProjectScenario {
  name: string;
  content: string;
  age: number;
  /** What has become of each unit's task. */
  tasks: { unitKind: 'station' | 'institution' | 'bureau'; unit?: Unit; steps?: string[] }[];
  end?: { action: string; conclusion: string };
}

const FORMS: Record<string, Values> = {
  reply: { reply: '已逐只排查完毕，发现的问题均已处理' },
  return: { opinion: '请附上排查清单' },
};

function listScenarios({ regulators, stations, institutions }: Units): ProjectScenario[] {
  return [
    {
      name: '汛期充装站安全排查',
      content: '排查排水、防雷和气瓶存放场地。',
      age: 150,
      tasks: [{ unitKind: 'station', unit: stations[1], steps: ['reply', 'accept'] }],
      end: { action: 'close', conclusion: '排查完毕，未发现重大隐患' },
    },
    {
      name: '气瓶条码补打',
      content: '为条码损坏的气瓶补打条码。',
      age: 90,
      tasks: [{ unitKind: 'station', unit: stations[5] }],
      end: { action: 'cancel', conclusion: '并入超期气瓶清理' },
    },
    {
      name: '充装记录上传核查',
      content: '核对灌装秤记录与平台记录，补传缺少的部分。',
      age: 40,
      tasks: [{ unitKind: 'station', unit: stations[3] }],
    },
    {
      name: '超期气瓶清理',
      content: '清理超期未检和超过使用年限的气瓶，送检或报废。',
      age: 10,
      tasks: [
        { unitKind: 'station', unit: stations[1], steps: ['reply', 'accept'] },
        { unitKind: 'station', unit: stations[2], steps: ['reply'] },
        { unitKind: 'station', unit: stations[4], steps: ['reply', 'return'] },
        { unitKind: 'station', unit: stations[0] },
        { unitKind: 'institution', unit: institutions[0] },
        { unitKind: 'bureau', unit: regulators[1] },
      ],
    },
  ];
}

export async function addProjects(demo: DemoContext, units: Units): Promise<void> {
  const city = units.regulators[0] as Unit;
  for (const { name, content, age, tasks, end } of listScenarios(units)) {
    const [atStart, later] = [daysEarlier(demo, age), daysEarlier(demo, age - 5)];
    const [opener, reviewer] = [actAs(atStart, city, 'regulator'), actAs(later, city, 'regulator')];
    const { id: projectId } = await opener(PROJECTS, 'add', {
      name,
      content,
      deadline: dayAgo(demo, age - 30),
    });
    for (const { unitKind, unit, steps = [] } of tasks) {
      // A city without districts has no bureau below its own.
      if (!unit) continue;
      const { id } = await opener(PROJECTS, 'assign', {
        projectId,
        unitKind,
        [`${unitKind}Id`]: unit.id,
        deadline: dayAgo(demo, age - 25),
      });
      for (const step of steps)
        await (step === 'reply' ? actAs(later, unit, 'station') : reviewer)(TASKS, step, {
          id,
          ...FORMS[step],
        });
    }
    if (end) await reviewer(PROJECTS, end.action, { id: projectId, conclusion: end.conclusion });
  }
}
