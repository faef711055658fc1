/** Which listed spec a cylinder is, and so how much it may hold. */
import { fold } from '../../engine/schema/field-types/field-type.ts';
import { type Phrase, phrase } from '../../engine/schema/phrase.ts';

export interface Spec {
  name: string;
  typeId: number;
  mediumId: number;
  volume: number | null;
  fillLimit: number | null;
  workingPressure: number;
}

export interface Build {
  typeId: number;
  mediumId: number;
  spec: string | null;
  volume: number | null;
  nominalWorkingPressure: number | null;
}

export interface Rating extends Pick<Build, 'spec' | 'volume' | 'nominalWorkingPressure'> {
  fillLimit: number | null;
  warning?: Phrase;
}

/** Stamped volumes are measured, and run a little off the nominal one. */
const VOLUME_TOLERANCE = 0.05;

/** Ledgers write YSP35.5 as ysp-35.5 too. */
export function specKey(name: string): string {
  return fold(name).replaceAll('-', '');
}

/**
 * A listed spec fills in what the archive leaves out, and gives the fill limit. Makers' own model names are not
 * listed; those match by volume. Where name and volume disagree neither is believed, and there is no limit.
 * `specs` is keyed by `specKey`.
 */
export function rate(build: Build, specs: Map<string, Spec>): Rating {
  const { spec: name, volume, nominalWorkingPressure: pressure } = build;
  const fits = ({ typeId, mediumId }: Spec): boolean =>
    typeId === build.typeId && mediumId === build.mediumId;
  const named = name === null ? undefined : specs.get(specKey(name));
  const unrated = { spec: named?.name ?? name, volume, nominalWorkingPressure: pressure, fillLimit: null };
  if (named && !fits(named)) {
    return {
      ...unrated,
      warning: phrase('{spec} 不适用于这个品种和介质，因此没有最大充装量', { spec: named.name }),
    };
  }
  if (named?.volume && volume && Math.abs(volume / named.volume - 1) > VOLUME_TOLERANCE) {
    const values = { spec: named.name, nominal: named.volume, volume };
    return {
      ...unrated,
      warning: phrase('{spec} 的容积应为 {nominal} L，档案却是 {volume} L，因此没有最大充装量', values),
    };
  }
  const spec =
    named ?? [...specs.values()].find((each) => fits(each) && volume !== null && each.volume === volume);
  if (!spec) return unrated;
  return {
    ...unrated,
    volume: volume ?? spec.volume,
    nominalWorkingPressure: pressure ?? spec.workingPressure,
    fillLimit: spec.fillLimit,
  };
}
