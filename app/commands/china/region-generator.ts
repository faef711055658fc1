/** `qiping new region`, from the national list of divisions. */
import { lineageOf } from '../../../engine/schema/region-code.ts';
import { isDivision } from '../../../plugins/china/division-code.ts';
import { SetupError } from '../../../engine/server/errors.ts';
import { LISTED_NAMES, listedName } from '../../../plugins/china/server/divisions.ts';
import { commaList, inRegion, type Generator } from '../../scaffold/scaffold.ts';

const MAX_SUGGESTIONS = 20;

/** The divisions that go by this name or, for a code, those beside it. */
function suggestDivisions(given: string): string {
  const codes = Object.keys(LISTED_NAMES).filter(isDivision);
  const parent = lineageOf(given.padEnd(6, '0')).findLast((code) => code !== given && listedName(code));
  const near = codes.filter((code) =>
    parent ? lineageOf(code).slice(-2).includes(parent) : given && listedName(code)?.includes(given),
  );
  const named = near.slice(0, MAX_SUGGESTIONS).map((code) => `${code} ${listedName(code)}`);
  return near.length > 0 ? `Did you mean ${named.join(', ')}?` : 'Give its Chinese name to find the code.';
}

export function unknownRegionError(given: string): SetupError {
  return new SetupError(
    `"${given}" is not the six-digit code of a listed division. ${suggestDivisions(given)}`,
  );
}

export const region: Generator = {
  usage: 'CODE [--title TEXT] [--domains A,B]',
  values: ['title', 'domains'],
  generate({ name: code, catalog, value }) {
    const name = listedName(code);
    const given = value('title');
    // The list lacks development zones, and whatever was made after it.
    if (!name && !(given && isDivision(code))) throw unknownRegionError(code);
    const inherited = catalog.region.title ?? '';
    const title = given ?? name + inherited;
    const english = given ? undefined : catalog.locales.en?.[inherited];
    const domains = commaList(value('domains'));
    return {
      files: {
        [inRegion(code, 'region.json')]: { title, ...(domains && { domains }) },
        ...(english && { [inRegion(code, 'locales/en.json')]: { [title]: english } }),
      },
      next: [`new page GasCylinder/Local --entity cylinder --region ${code}`],
    };
  },
};
