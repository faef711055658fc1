import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createTranslator } from '../../../engine/schema/messages.ts';
import { licenceWarning } from '../../../plugins/archive/licence.ts';
import { validatePassword } from '../../../plugins/login/password-policy.ts';

test('a password passes exactly when it is long enough, printable ASCII, and mixes what its policy asks', () => {
  const kinds = ['0189', 'az', 'AZ', '!/:@[`{~', ' ，密\t'];
  const letter = fc.nat(19).chain((index) => fc.constantFrom(...kinds[index === 19 ? 4 : index % 4]));
  fc.assert(
    fc.property(fc.array(letter, { maxLength: 12, size: 'max' }), fc.boolean(), (letters, isStrict) => {
      const [digit, lower, upper, symbol, foreign] = kinds.map((kind) =>
        letters.some((each) => kind.includes(each)),
      );
      const isGood =
        letters.length >= 8 && !foreign && digit && symbol && (isStrict ? lower && upper : lower || upper);
      expect(validatePassword(letters.join(''), isStrict) === undefined).toBe(isGood);
    }),
    { seed: 3, numRuns: 2000 },
  );
});

test.each([
  ['2026-01-30', '充装许可证已经到期，请尽快处理。'],
  ['2026-01-31', '充装许可证今天到期，请尽快处理。'],
  ['2026-02-01', '充装许可证将在1天后到期，请尽快处理。'],
  ['2026-04-30', '充装许可证将在89天后到期，请尽快处理。'],
  ['2026-05-01', undefined],
])('on 31 January, with three months of warning, a licence until %s gives %s', (expiry, text) => {
  const warning = licenceWarning(expiry, '2026-01-31', 3);
  expect(warning && createTranslator()(warning)).toBe(text);
});
