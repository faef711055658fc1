/** Documents and feedback. Both are invented: the demo carries no real regulation. */
import type { Unit, Units } from '../archive/units.ts';
import type { DemoContext } from '../context.ts';
import { dayAgo, instantAgo } from '../past.ts';

const LAWS = [
  {
    name: '气瓶充装安全管理办法（示例，旧版）',
    level: 'regulation',
    age: 1900,
    state: 'repealed',
    repealReason: '已由新版代替',
  },
  { name: '气瓶充装安全管理办法（示例）', level: 'regulation', age: 400 },
  { name: '气瓶追溯数据上传规范（示例）', level: 'standard', age: 260 },
  { name: '关于开展超期气瓶清理的通知（示例）', level: 'notice', age: 10 },
  { name: '气瓶押金监管细则（示例）', level: 'notice', age: -30 },
];

export async function addLaws(demo: DemoContext, { regulators }: Units): Promise<void> {
  const city = regulators[0] as Unit;
  const documents = [await demo.picture('paper')];
  await demo.add(
    'lawsFile',
    LAWS.map(({ age, ...law }, index) => ({
      ...law,
      documentNo: `示例〔${dayAgo(demo, age + 30).slice(0, 4)}〕${index + 11}号`,
      issuer: city.name,
      effectiveDate: dayAgo(demo, age),
      documents,
      divisionCode: city.divisionCode,
      publishUnit: city.name,
      publishTime: instantAgo(demo, age + 30),
    })),
  );
}

export async function addFeedback(demo: DemoContext, { stations, institutions }: Units): Promise<void> {
  const from = (unit: Unit | undefined, login: string, userName: string, age: number): object => ({
    login,
    userName,
    unitName: unit?.name,
    divisionCode: unit?.divisionCode,
    time: instantAgo(demo, age),
  });
  await demo.add('feedback', [
    {
      ...from(stations[0], 'station', '一号站档案员', 12),
      content: '导入台账时，出错的行能不能单独下载？',
      state: 'answered',
      answer: '可以，导入结果里能下载被拒绝的行，改好后再导入即可。',
      answerUser: '区局监管员',
      answerTime: instantAgo(demo, 11),
    },
    {
      ...from(stations[1], 'station2', '二号站档案员', 3),
      content: '希望月调度到期前有提醒。',
      phone: '10000000014',
    },
    { ...from(institutions[0], 'inspector', '检验员', 1), content: '建议安排一次检验记录录入的培训。' },
    { ...from(stations[1], 'station2', '二号站档案员', 20), content: '测试一下', state: 'deleted' },
  ]);
}
