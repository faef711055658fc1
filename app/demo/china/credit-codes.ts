import { creditCheckDigit } from '../../../plugins/china/identifiers.ts';
import type { SeededRandom } from '../random.ts';

export function generateCreditCode(random: SeededRandom, divisionCode: string): string {
  const body = `91${divisionCode}MA0${random.digits(6)}`;
  return body + creditCheckDigit(body);
}
