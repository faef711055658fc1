import { expect, test } from 'vitest';
import { operatorContext } from '../../app/install.ts';
import { checkRules } from '../../engine/server/write/declared-checks.ts';
import { createDraft } from '../../engine/server/write/draft.ts';
import { useCity } from '../support/city.ts';

const city = useCity();

const [TODAY, TOMORROW] = ['2024-03-15', '2024-03-16'];
const FUTURE = '不能晚于今天';

/** The problems of a new row with these values, in the first second of today in China. */
async function problemsOf(name, values) {
  const context = { ...operatorContext(city.runtime), now: new Date(`${TODAY}T00:00:00+08:00`) };
  const draft = createDraft(values);
  await checkRules({ ...context, entity: context.catalog.entities.get(name) }, [draft]);
  return draft.problems.map(({ field, message }) => [field, context.t(message)]);
}

test.each([
  ['agreement', 'signDate', TODAY, TOMORROW, FUTURE, {}],
  ['agreement', 'expiry', TODAY, '2024-03-14', `不能早于 ${TODAY}`, { signDate: TODAY }],
  ['vesselLicence', 'signDate', TODAY, TOMORROW, FUTURE, {}],
  ['vesselLicence', 'expiry', TODAY, '2024-03-14', `不能早于 ${TODAY}`, { signDate: TODAY }],
  ['valve', 'fitDate', TODAY, TOMORROW, FUTURE, {}],
  ['inspectionReport', 'reportDate', TODAY, TOMORROW, FUTURE, {}],
  ['deposit', 'receivedDate', TODAY, TOMORROW, FUTURE, {}],
  ['supervisionCheck', 'checkDate', TODAY, TOMORROW, FUTURE, {}],
  ['certificate', 'startDate', null, TOMORROW, FUTURE, {}],
  ['serviceRule', 'inspectionYears', 8, 9, '不能大于 8', { serviceYears: 8 }],
  ['serviceRule', 'assessedYears', 8, 7, '不能小于 8', { serviceYears: 8 }],
  ['spec', 'maxTare', 16.5, 16.499, '不能小于 16.5', { minTare: 16.5 }],
  ['lockRule', 'verdict', 'expired', 'locked', '锁定总是拒绝充装，不能设置规则', {}],
  ['vesselCheck', 'passed', false, true, '有一项不合格即为不合格', { papers: null, tightness: false }],
])('%s.%s takes %s and refuses %s', async (entity, field, good, bad, message, others) => {
  expect(await problemsOf(entity, { ...others, [field]: good })).toEqual([]);
  expect(await problemsOf(entity, { ...others, [field]: bad })).toEqual([[field, message]]);
});
