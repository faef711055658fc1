import { find, map } from 'lodash-es';
import { withParams } from '../../engine/schema/url.ts';
import { contractOf } from './openapi.ts';

/**
 * Makes the reads of a caller's document as it describes them, with their drills, extra fields and reveals, and
 * gives the answers that do not conform. `isRead` picks among the pages.
 */
export async function readAll(city, login, isRead = () => true) {
  const api = await city.get(login, '/api/openapi.json');
  const { faultInAnswer, parametersOf } = contractOf(api);
  const tally = { faults: [], answers: 0, rows: 0 };
  const detailed = new Map();

  async function read(path, params, mayBeRefused = false) {
    const url = withParams(path, params);
    const answer = await city.call(login, url);
    const fault =
      answer.status === 200 || mayBeRefused ? faultInAnswer('get', url, answer) : answer.body.Message;
    if (fault) tally.faults.push(`${url} ${fault}`);
    tally.answers++;
    tally.rows += answer.body.list?.length ?? 0;
    return answer.body;
  }

  const reads = map(api.paths, ({ get }, path) => ({ path, get })).filter(
    ({ get }) => get?.responses[200].content?.['application/json'] && !get.security?.[0]?.own,
  );
  for (const { path, get } of reads.filter((each) => each.get['x-pages'])) {
    const parameters = parametersOf(get);
    for (const { id, params } of get['x-pages'].filter(isRead)) {
      const view = await city.get(login, `/api/pages/${id}`);
      const offered = find(parameters, { name: 'ExtraFields' })?.schema.items.enum ?? [];
      const ExtraFields = map(view.filters, 'field').filter((name) => offered.includes(name));
      const { list = [] } = await read(path, { ...params, ExtraFields });
      const drills = new Map(map(view.report?.measures, ({ drill }, name) => [drill, name]));
      drills.delete(undefined);
      for (const DrillColumn of drills.values())
        await read(path, { ...params, DrillColumn, CountPerPage: 5 });
      if (list[0] && find(view.columns, 'revealable')) await read(path, { ...params, RevealRow: list[0].id });
      // A public page offers its detail to the public, and not to whoever has a token.
      if (login && get.security?.length === 0) continue;
      const detail = find(view.rowActions, { kind: 'detail' })?.detail;
      for (const url of detail && list[0] ? [detail.url, ...map(detail.tabs, 'rows.url')] : [])
        if (url) detailed.set(url, list[0].id);
    }
  }
  for (const [url, Id] of detailed) await read(url, { Id }, true);
  for (const { path, get } of reads.filter((each) => !each.get['x-pages']))
    if (!path.includes('{') && !find(parametersOf(get), { name: 'Id' })) await read(path, {});
  return tally;
}
