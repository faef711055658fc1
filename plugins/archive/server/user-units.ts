/**
 * Identifies the user unit of a vehicle or a vessel. A credit code or identity number identifies one unit on the whole
 * platform. A name alone matches only among the units that the same station entered or, for a vessel, the same
 * regulator.
 */
import { filter, groupBy, keyBy, map, partition, reject, uniq, uniqBy } from 'lodash-es';
import {
  addMissingRows,
  applyUpdates,
  canManageRegion,
  changesAny,
  createDraft,
  type Draft,
  type Effect,
  type EntityRow,
  findStoredRows,
  isValidDraft,
  msg,
  normalizeName,
  queryRows,
  RequestError,
  sql,
  switchEntity,
  type Values,
  withoutScope,
  type WriteContext,
} from 'qiping/plugin';
import { isIdentityCard } from '../../china/index.ts';

/** The id of a new unit is negative until it is stored. */
type UserUnit = Pick<EntityRow<'department'>, 'id' | 'name' | 'partyCode'>;

/** The name and number by which one draft refers to its user. */
interface UserReference {
  draft: Draft;
  name: string;
  code: string | null;
  /** The unit that the draft refers to by id, if no name was typed. */
  picked?: EntityRow;
}

const UNIT = sql`id, name, party_code as "partyCode"`;

/**
 * A station has entered the units that it added, and those that it referred to by number. Where the entity's rows
 * have no station, the region's regulator has entered the units without one, and those that such rows refer to.
 */
function readUnitsEnteredBy(
  { db, catalog, entity }: WriteContext,
  stationId: number | null,
): Promise<UserUnit[]> {
  return queryRows(
    db,
    stationId
      ? sql`
        select ${UNIT} from department where station_id = ${stationId} or id in (
          select department_id from cylinder where station_id = ${stationId} and party_code is not null)`
      : sql`
        select ${UNIT} from department where division_code = ${catalog.region.code}
          and (station_id is null or id in (select department_id from ${sql.table(entity.table)}))`,
  );
}

/**
 * Matches one station's references to user units. It remembers each match, so that the rows of a file agree with each
 * other.
 */
class UserUnitMatcher {
  private readonly byName = new Map<string, UserUnit[]>();

  constructor(
    entered: UserUnit[],
    private readonly byCode: Map<string, UserUnit>,
    private readonly newId: () => number,
  ) {
    for (const unit of entered) this.remember(unit);
  }

  match(references: UserReference[]): void {
    const [numbered, unnumbered] = partition(references, 'code');
    for (const sameName of Object.values(groupBy(numbered, ({ name }) => `@${normalizeName(name)}`))) {
      const newCodes = uniq(map(sameName, 'code')).filter((code) => !this.byCode.has(String(code)));
      for (const reference of sameName)
        this.matchByCode(reference, String(reference.code), newCodes.length === 1);
    }
    for (const reference of unnumbered) this.matchByName(reference);
  }

  private findByName(name: string): UserUnit[] {
    return this.byName.get(normalizeName(name)) ?? [];
  }

  private remember(unit: UserUnit): void {
    this.byName.set(normalizeName(unit.name), uniqBy([...this.findByName(unit.name), unit], 'id'));
  }

  private assign({ draft, name }: UserReference, unit: UserUnit): void {
    this.remember(unit);
    if (unit.partyCode) this.byCode.set(unit.partyCode, unit);
    draft.values.departmentId = unit.id;
    if (unit.id > 0) return;
    // A new unit is made from the first of its rows that is stored.
    draft.values.partyCode = unit.partyCode;
    draft.typedNames = { ...draft.typedNames, departmentId: name };
  }

  private matchByName(reference: UserReference): void {
    const [unit, other] = this.findByName(reference.name);
    if (!other)
      return this.assign(reference, unit ?? { id: this.newId(), name: reference.name, partyCode: null });
    reference.draft.problems.push({
      field: 'partyCode',
      message: msg('有几个使用单位都叫“{name}”，请填写号码', { name: reference.name }),
    });
  }

  /**
   * An existing unit without a number receives this one, unless it is ambiguous which unit or which number is meant.
   */
  private matchByCode(reference: UserReference, code: string, isOnlyNewCode: boolean): void {
    const { draft, name, picked } = reference;
    const holder = this.byCode.get(code);
    if (holder && normalizeName(holder.name) !== normalizeName(name)) {
      const remark = { field: 'partyCode', message: msg('这个号码已登记在另一个名称下，请核对') };
      // A company's name may be abbreviated, so a mismatch only warns. It is an error for a person, or for a unit
      // picked by id.
      if (picked || isIdentityCard(code)) return void draft.problems.push(remark);
      draft.warnings.push(remark);
    }
    const [withoutCode, other] = this.findByName(name).filter(
      ({ id, partyCode }) => !partyCode && id === (picked?.id ?? id),
    );
    const unit =
      holder ??
      (withoutCode && !other && isOnlyNewCode ? withoutCode : { id: this.newId(), name, partyCode: code });
    unit.partyCode = code;
    if (picked && unit.id !== picked.id)
      draft.warnings.push({
        field: 'partyCode',
        message: msg('按这个号码，使用单位是另一个“{name}”，车辆将记在其名下', { name }),
      });
    this.assign(reference, unit);
  }
}

function toUserReference(draft: Draft, units: Record<string, EntityRow>): UserReference | [] {
  const { values, typedNames, warnings } = draft;
  const code = values.partyCode ? String(values.partyCode) : null;
  if (typedNames?.departmentId) return { draft, name: typedNames.departmentId, code };
  const picked = units[Number(values.departmentId)];
  if (code && !picked) warnings.push({ field: 'departmentId', message: msg('填了号码，还须填写使用单位') });
  return picked && code && picked.partyCode !== code
    ? { draft, name: String(picked.name), code, picked }
    : [];
}

/** Sets `departmentId` of cylinders or vessels from the name or id, and the `partyCode`, that they were given. */
export async function identifyUserUnits(drafts: Draft[], context: WriteContext): Promise<void> {
  const changed = drafts.filter((draft) => changesAny(draft, 'departmentId', 'partyCode'));
  // If the user changes and the number does not, the number is the former user's and is cleared.
  for (const draft of changed) if (!changesAny(draft, 'partyCode')) draft.values.partyCode = null;
  const picked = await findStoredRows(
    withoutScope(context, 'user units are shared by all stations'),
    'department',
    'id',
    map(changed, 'values.departmentId'),
  );
  const units = keyBy(picked, 'id');
  const references = changed.flatMap((draft) => toUserReference(draft, units));
  const holders = await findStoredRows(
    withoutScope(context, 'user units are shared by all stations'),
    'department',
    'partyCode',
    map(references, 'code'),
  );
  const byCode = new Map<string, UserUnit>(holders.reverse().map((row) => [String(row.partyCode), row]));
  let lastId = 0;
  for (const own of Object.values(groupBy(references, 'draft.values.stationId'))) {
    const stationId = Number(own[0]?.draft.values.stationId) || null;
    // A regulator who picks a unit that no station entered may give it its number.
    const pickedByRegulator = stationId ? [] : reject(picked, 'stationId');
    const entered = [...(await readUnitsEnteredBy(context, stationId)), ...pickedByRegulator];
    new UserUnitMatcher(entered, byCode, () => --lastId).match(own);
  }
}

/**
 * Identifies the user unit for an application, whose own row is not a cylinder. It returns the unit's id, and adds any
 * problems and warnings to the application. A new unit is stored only with `isAdding`.
 */
export async function resolveUserUnit(
  application: Draft,
  reference: Values,
  context: WriteContext,
  { isAdding }: { isAdding: boolean },
): Promise<number> {
  const [station] = await findStoredRows(
    withoutScope(context, "a new unit takes its station's division"),
    'station',
    'id',
    [reference.stationId],
  );
  const { problems, warnings, typedNames } = application;
  const draft = {
    ...createDraft({ ...reference, divisionCode: station?.divisionCode }),
    problems,
    warnings,
    typedNames,
  };
  await identifyUserUnits([draft], context);
  if (isAdding && isValidDraft(draft))
    await addMissingRows(switchEntity(context, 'cylinder', undefined), [draft]);
  return Number(draft.values.departmentId);
}

/** Saves the number given with a cylinder or a vessel on its user unit, if the unit had none. */
export const savePartyCodes: Effect = async (_, context, drafts) => {
  const numbered = drafts.filter((draft) => draft.values.partyCode && changesAny(draft, 'partyCode'));
  const codes = new Map(numbered.map(({ values }) => [values.departmentId, values.partyCode]));
  const units = await findStoredRows(
    withoutScope(context, 'user units are shared by all stations'),
    'department',
    'id',
    [...codes.keys()],
  );
  await applyUpdates(
    switchEntity(context, 'department', '补填号码'),
    filter(units, { partyCode: null }).map(({ id }) => ({ id, partyCode: codes.get(id) })),
  );
};

/** Only a unit's own regulator may edit it. If it moves to another division, its cylinders move with it. */
export const moveWithUserUnit: Effect = async (_, context, drafts) => {
  if (drafts.some(({ before }) => !canManageRegion(context.caller, String(before?.divisionCode))))
    throw new RequestError('forbidden', msg('只有使用单位所在地的监管单位才能修改它'));
  const moved = map(
    drafts.filter((draft) => changesAny(draft, 'divisionCode')),
    'values.id',
  );
  const cylinders = await findStoredRows(
    withoutScope(context, "a user unit's cylinders move with it, whoever registered them"),
    'cylinder',
    'departmentId',
    moved,
  );
  // Saving a cylinder makes the archive's rule derive its division again.
  await applyUpdates(
    switchEntity(context, 'cylinder', '使用单位迁址'),
    cylinders.map(({ id }) => ({ id })),
  );
};
