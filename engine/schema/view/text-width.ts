/** In pixels. A header is bold, which widens letters but not ideographs. The figures suit the widest common system font. */
const WIDTHS = { ideograph: 14, letter: 7.6, boldLetter: 9, padding: 22 };

/** Estimates the width in pixels that a cell needs for this text. */
export function estimateTextWidth(text: string, { isBold = false } = {}): number {
  const letter = isBold ? WIDTHS.boldLetter : WIDTHS.letter;
  return Math.ceil(
    [...text].reduce((sum, each) => sum + (each > '\u2e7f' ? WIDTHS.ideograph : letter), WIDTHS.padding),
  );
}
