/** The words of column headers that mean the same for every entity. An entity's `import` adds those of its domain. */
import { escapeRegExp, sortBy } from 'lodash-es';
import { normalizeName } from '../../schema/field-types/field-type.ts';
import type { Entity } from '../../schema/model.ts';

/** Hints that forms put in a header's brackets, and that do not change its meaning. */
export const HINT =
  /^((必填|选填|可选)项?|required|optional|全称|名称|\d+位|(格式|如|例如?):?[\d年月日ymd\-/.]+|[年月日ymd\-/.—]*)$/;

/** Words that may make a date one that is still to come. */
export const LATER_DATE = /下次|下一|[应待拟需]检|计划|预计|到期|有效|截止|期限|next|due|plan|expir/;

/** Each word, with others that headers use in its place. */
const SYNONYMS: Record<string, string[]> = {
  日期: ['时间', '年月', '年月日', '月份'],
  编号: ['编码', '号码', '代码', '代号'],
  重量: ['质量', '重'],
  单位: ['厂家', '厂商', '厂', '商', '企业', '公司', '机构'],
  制造: ['生产', '出厂'],
  上次: ['上一次', '最近一次', '最近', '最后一次', '最后', '末次', '前次', '最新'],
  下次: ['下一次'],
  人员: ['人', '员', '工'],
  类型: ['种类', '类别'],
  '': ['名称'],
};

/** A group that is named with these alone says nothing about its columns, as in 主要技术参数. */
const NEUTRAL_WORDS = [
  ['基本', '基础', '主要', '技术', '设计', '性能', '规格', '产品', '设备', '其他', '其它'],
  [
    '信息',
    '参数',
    '指标',
    '特性',
    '情况',
    '状况',
    '资料',
    '数据',
    '记录',
    '项目',
    '内容',
    '标识',
    '标志',
    '台账',
    '数值',
    '属性',
    '详情',
    '明细',
    '概况',
  ],
  ['及', '与', '和'],
  ['basic', 'general', 'technical', 'main', 'other'],
  [
    'information',
    'info',
    'details',
    'data',
    'parameters',
    'specifications',
    'values',
    'measurements',
    'attributes',
    'properties',
  ],
].flat();

export interface HeaderWords {
  /** The name with every word replaced by the first of its synonyms. */
  standardize: (name: string) => string;
  withoutNeutralWords: (group: string) => string;
}

function anyOf(words: string[]): RegExp {
  const longestFirst = sortBy(words, ({ length }) => -length);
  return new RegExp(longestFirst.map(escapeRegExp).join('|'), 'g');
}

export function headerWordsOf({ headerWords }: Entity): HeaderWords {
  const synonyms = [...Object.entries(SYNONYMS), ...Object.entries(headerWords?.synonyms ?? {})];
  const standard = new Map(
    synonyms.flatMap(([word, others]) =>
      [word, ...others].map((each) => [normalizeName(each), normalizeName(word)] as const),
    ),
  );
  standard.delete('');
  const anySynonym = anyOf([...standard.keys()]);
  const anyNeutral = anyOf([...NEUTRAL_WORDS, ...(headerWords?.neutralWords ?? []).map(normalizeName)]);
  return {
    standardize: (name) => name.replace(anySynonym, (word) => standard.get(word) ?? word),
    withoutNeutralWords: (group) => group.replace(anyNeutral, ''),
  };
}
