const [BIGINT, DATE, NUMERIC] = [20, 1082, 1700];

/** How both drivers read these types. A date stays text: as a Date it would print as the day before. */
export const PARSERS: Record<number, (text: string) => unknown> = {
  [BIGINT]: Number,
  [NUMERIC]: Number,
  [DATE]: String,
};
