/** Tells the texts above a header that belong to no column, such as a title, from those that may change a column's meaning. */
import { normalizeName } from '../../schema/field-types/field-type.ts';
import { isDate } from '../../schema/field-types/index.ts';
import { isKnownUnit } from '../../schema/field-types/units.ts';
import { isRequiredInput } from '../../schema/fields.ts';
import type { Field } from '../../schema/model.ts';
import { HINT, LATER_DATE } from './header-words.ts';

/** How the name of a document or of a company ends, before any remark in brackets. */
const TITLE =
  /(表|台[账帐]|[清名]单|[名清]册|档案|汇总|统计|公司|[站厂局]|ledger|list|register|report|ltd\.?)(\([^()]*\))*$/;
/** The labels of a form's head, with or without a colon and a value. */
const FORM_LABEL =
  /^((填表|填报|填写|制表|编制|申报|报送|统计|审核|负责|联系|经办|打印|导出)|附[件表录]|[共第]\d*[页条只]|(注|备注|说明|日期|时间|date|格式|例如?|如|示例):|[^:]*(单位|名称|编号|地址|电话|章\)?|[人员站]|by):)/;
/** The day on which a form was filled in, or the blanks for it. */
const DAY = /^(\d{4}[-/.]\d+[-/.]\d+|\d*年\d*月\d*日)/;
const COLUMN_NUMBER = /^\(?\d{1,3}\)?$/;
/** A group's name is seldom this long. */
const TITLE_LENGTH = 8;

export interface TextAbove {
  text: string;
  /** The text in the cell on its left. */
  previous: string;
  /** It is the only text in its row. */
  isAlone: boolean;
  /** The fields of the columns under its cell. */
  fields: Field[];
}

/** The unit that a line such as 单位：kg gives. */
export function unitIn(text: string): string | undefined {
  const [, unit = ''] = /^\(?(?:单位|units?):([^()]+)\)?$/.exec(normalizeName(text)) ?? [];
  return isKnownUnit(unit) ? unit : undefined;
}

/** Text that is not known to be a caption is a group: to drop one would read its column as something else. */
export function isCaption({ text, previous, isAlone, fields }: TextAbove): boolean {
  const folded = normalizeName(text);
  if (isValueOfLabel(previous) || [FORM_LABEL, DAY, HINT, COLUMN_NUMBER].some((kind) => kind.test(folded)))
    return true;
  // Most files have several dates, and a word or a year above one may be all that says which it is.
  const isOverDate = fields.some((field) => isDate(field) && !isRequiredInput(field));
  if (TITLE.test(folded)) return !(isOverDate && fields.length === 1 && LATER_DATE.test(folded));
  if (isOverDate) return false;
  return /:./.test(folded) || /^[\d\-/.年月度]+$/.test(folded) || (isAlone && folded.length >= TITLE_LENGTH);
}

/** A label that has no value in its own cell has it in the next. */
function isValueOfLabel(previous: string): boolean {
  const label = normalizeName(previous);
  return FORM_LABEL.test(label) && !/:.|\d|^附/.test(label);
}
