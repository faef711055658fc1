/** Matches a cylinder to a listed spec, which gives its fill limit and its tare range. */
import { compact } from 'lodash-es';
import { type EntityRow, type Message, msg, normalizeName } from 'qiping/plugin';

/** What an empty cylinder can weigh, in kg. Null means that there is no bound. */
export type TareRange = Pick<EntityRow<'spec'>, 'minTare' | 'maxTare'>;

export type Spec = TareRange &
  Pick<
    EntityRow<'spec'>,
    'name' | 'otherNames' | 'typeId' | 'mediumId' | 'volume' | 'fillLimit' | 'workingPressure'
  >;

export type CylinderBuild = Pick<
  EntityRow<'cylinder'>,
  'typeId' | 'mediumId' | 'spec' | 'volume' | 'nominalWorkingPressure'
>;

export interface SpecRating extends Pick<
  EntityRow<'cylinder'>,
  'spec' | 'volume' | 'nominalWorkingPressure' | 'fillLimit'
> {
  warning?: Message;
}

/** A stamped volume is a measured one, so it differs a little from the nominal volume. */
const VOLUME_TOLERANCE = 0.05;

/** Normalizes a spec's name. Ledgers also write YSP35.5 as ysp-35.5, YSP_35.5 or YSP—35.5型. */
export function specKey(name: string): string {
  return normalizeName(name).replace(/[\p{Pd}_−]|型$/gu, '');
}

export function listSpecNames({ name, otherNames }: Pick<Spec, 'name' | 'otherNames'>): string[] {
  return compact([name, ...(otherNames ?? '').split(/[,，、]/)].map((each) => each.trim()));
}

/** Maps the `specKey` of each name to its spec. */
export function indexSpecs(specs: Spec[]): Map<string, Spec> {
  return new Map(specs.flatMap((spec) => listSpecNames(spec).map((name) => [specKey(name), spec] as const)));
}

/**
 * Manufacturers' own model names are not listed, so they are matched by volume. If name and volume disagree, there is
 * no match.
 */
function matchSpec(
  build: CylinderBuild,
  specs: Map<string, Spec>,
): { named?: Spec; spec?: Spec; warning?: Message } {
  const { spec: name, volume } = build;
  const fits = ({ typeId, mediumId }: Spec): boolean =>
    typeId === build.typeId && mediumId === build.mediumId;
  const byName = name === null ? undefined : specs.get(specKey(name));
  if (!byName)
    return {
      spec: [...specs.values()].find((each) => fits(each) && volume !== null && each.volume === volume),
    };
  if (!fits(byName))
    return {
      named: byName,
      warning: msg('{spec} 不适用于这个品种和介质，因此没有最大充装量', { spec: byName.name }),
    };
  if (byName.volume && volume && Math.abs(volume / byName.volume - 1) > VOLUME_TOLERANCE) {
    const values = { spec: byName.name, nominal: byName.volume, volume };
    return {
      named: byName,
      warning: msg('{spec} 的容积应为 {nominal} L，档案却是 {volume} L，因此没有最大充装量', values),
    };
  }
  return { named: byName, spec: byName };
}

/**
 * The matching spec supplies the fill limit and any values that the archive leaves out. `specs` comes from
 * `indexSpecs`.
 */
export function rateBySpec(build: CylinderBuild, specs: Map<string, Spec>): SpecRating {
  const { named: byName, spec, warning } = matchSpec(build, specs);
  return {
    spec: byName?.name ?? build.spec,
    volume: build.volume ?? spec?.volume ?? null,
    nominalWorkingPressure: build.nominalWorkingPressure ?? spec?.workingPressure ?? null,
    fillLimit: spec?.fillLimit ?? null,
    ...(warning && { warning }),
  };
}

export function isPlausibleTare(tare: number, range: TareRange | undefined): boolean {
  return tare >= (range?.minTare ?? 0) && tare <= (range?.maxTare ?? Infinity);
}

export function validateTare(
  build: CylinderBuild,
  tare: number | null,
  specs: Map<string, Spec>,
): Message | undefined {
  const { spec } = matchSpec(build, specs);
  if (!spec || !tare || isPlausibleTare(tare, spec)) return undefined;
  return msg('{spec} 的空瓶重量应在 {min} 至 {max} kg 之间，不会是 {tare} kg，请核对钢印和小数点', {
    spec: spec.name,
    min: spec.minTare ?? 0,
    max: spec.maxTare ?? '∞',
    tare,
  });
}

/** Returns a warning if a limit is missing, because such a cylinder gets no permit. */
export function findMissingLimit(
  { spec, fillLimit, nominalWorkingPressure, warning }: SpecRating,
  byPressure: boolean,
): { field: keyof CylinderBuild; message: Message } | undefined {
  if (byPressure)
    return nominalWorkingPressure
      ? undefined
      : { field: 'nominalWorkingPressure', message: msg('没有填写，补上之前这只气瓶不能充装') };
  if (fillLimit || warning) return undefined;
  const message = spec
    ? msg('气瓶规格表中查不到“{spec}”的最大充装量，改正或由管理员添加之前，这只气瓶不能充装', { spec })
    : msg('没有填写，因此没有最大充装量，补上之前这只气瓶不能充装');
  return { field: 'spec', message };
}
