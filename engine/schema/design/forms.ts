/** The keys that each of the designer's forms offers, by their path. Their types, limits and help are the meta-schema's. */
export const FORMS = {
  page: {
    title: '标题',
    section: '菜单分区',
    description: '说明',
    'source.groupBy': '分组字段',
    'source.buckets': '日期分段',
    pivot: '横向展开的字段',
    'source.emptyPeriods': '显示没有记录的时段',
    'source.where': '数据范围',
    'sort.field': '默认排序',
    'sort.order': '排序方向',
    drill: '明细页面',
    chart: '图表',
    pageSize: '每页条数',
    order: '菜单顺序',
    export: '可以导出',
  },
  column: {
    title: '标题',
    width: '列宽',
    display: '显示',
    sortable: '可排序',
    unit: '计量单位',
    group: '上层表头',
    format: '日期精度',
    blankZero: '零值留空',
  },
  filter: {
    title: '标题',
    op: '匹配方式',
    placeholder: '提示文字',
    advanced: '仅在高级查询中',
    immediate: '选择后立即查询',
    format: '日期精度',
  },
  measure: {
    title: '标题',
    count: '计数',
    distinct: '去重计数',
    sum: '求和',
    average: '平均值',
    min: '最小值',
    max: '最大值',
    share: '占合计的比例',
    ratio: '两项之比',
    formula: '公式',
    unit: '计量单位',
    where: '统计条件',
  },
  action: { title: '标题', danger: '显示为红色', warning: '操作前的提醒', link: '链接地址' },
};

export type FormName = keyof typeof FORMS;

/** The forms are flat, and RJSF would read a dot as a nested path. */
export const inputNameOf = (path: string): string => path.replace('.', '_');

/** What the values of the meta-schema's enums are called. */
export const VALUE_TITLES: Partial<Record<string, string>> = {
  true: '是',
  false: '否',
  asc: '升序',
  desc: '降序',
  month: '到月',
  day: '到日',
  eq: '等于',
  in: '多选',
  contains: '包含',
  range: '起止范围',
  under: '含下级',
};
