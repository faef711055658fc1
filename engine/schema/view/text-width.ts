/** Estimates the width in pixels that a cell needs for this text. */
export function estimateTextWidth(text: string): number {
  return Math.ceil([...text].reduce((sum, letter) => sum + (letter > '\u2e7f' ? 14 : 7.6), 22));
}
