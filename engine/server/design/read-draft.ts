/** From the text that an author has typed to a page in display order. */
import type { Json, JsonObject } from '../../schema/json.ts';
import { parseLayers } from '../../schema/load/layers.ts';
import { mergePatch } from '../../schema/load/merge-patch.ts';
import { pointerTo, type Problem } from '../../schema/load/problem.ts';
import { SourceLocation } from '../../schema/load/source-location.ts';
import { msg } from '../../schema/messages.ts';
import { RequestError } from '../errors.ts';
import { depthOf } from '../../schema/design/json-text.ts';
import { inDisplayOrder } from '../../schema/design/page-patch.ts';
import { DRAFT_LIMITS, type DraftProblem } from '../../schema/design/protocol.ts';
import type { DesignTarget } from './design-target.ts';

function assertWithinLimits(text: unknown): asserts text is string {
  const { characters, depth } = DRAFT_LIMITS;
  if (typeof text !== 'string')
    throw new RequestError('badRequest', msg('缺少参数 {name}', { name: 'text' }));
  if (text.length > characters)
    throw new RequestError('tooLarge', msg('页面定义不能超过 {limit} 个字符', { limit: characters }));
  if (depthOf(text) > depth)
    throw new RequestError('tooLarge', msg('页面定义的嵌套不能超过 {limit} 层', { limit: depth }));
}

const UNPRINTABLE = /[\p{Cc}\p{Cs}]/u;

/** Keys become parameters, addresses and aliases in SQL, and texts become headers and file names. */
function findInvalidText(json: Json, keys: string[] = []): { keys: string[]; isKey: boolean }[] {
  if (typeof json === 'string') return UNPRINTABLE.test(json) ? [{ keys, isKey: false }] : [];
  if (json === null || typeof json !== 'object') return [];
  return Object.entries(json).flatMap(([key, value]) =>
    Array.isArray(json) || (/^[A-Za-z][\w.-]{0,59}$/.test(key) && !(key in Object.prototype))
      ? findInvalidText(value, [...keys, key])
      : { keys: [...keys, key], isKey: true },
  );
}

export function parseDraft(
  { context: { t } }: DesignTarget,
  text: unknown,
): { draft?: JsonObject; faults: DraftProblem[] } {
  assertWithinLimits(text);
  const toDraftProblems = (problems: Problem[]): DraftProblem[] =>
    problems.map(({ pointer, message }) => ({ pointer, message }));
  const { layers, problems } = parseLayers([{ file: '', place: 'pages/Any/Draft.json', text }]);
  const [layer] = layers;
  if (!layer) return { faults: toDraftProblems(problems) };
  const invalid = findInvalidText(layer.json).map(({ keys, isKey }) => ({
    pointer: pointerTo(keys),
    message: isKey
      ? t('名称应以字母开头，只含字母和数字，最多 60 个，且不是保留字')
      : t('文字中不能有控制字符'),
  }));
  if ('extends' in layer.json)
    invalid.push({ pointer: '/extends', message: t('这里的页面已经合并了模板，不能再写 extends') });
  if (invalid.length > 0) return { faults: invalid };
  // A null means that the key is not there, as in a file.
  const draft = inDisplayOrder(
    mergePatch({}, layer.json) as JsonObject,
    new SourceLocation(problems, layers),
  );
  const errors = problems.filter(({ severity }) => severity === 'error');
  return errors.length > 0 ? { faults: toDraftProblems(errors) } : { draft, faults: [] };
}
