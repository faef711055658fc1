/**
 * Identifies the user unit of a vehicle or a vessel. A credit code or identity number identifies one unit on the whole
 * platform. A name alone matches only among the units that the same station entered or, for a vessel, the same
 * regulator.
 */
import { sql } from 'kysely';
import { filter, groupBy, keyBy, map, partition, reject, uniq, uniqBy } from 'lodash-es';
import { reaches } from '../../../engine/schema/access.ts';
import { fold } from '../../../engine/schema/field-types/field-type.ts';
import type { Row, Values } from '../../../engine/schema/json.ts';
import { phrase } from '../../../engine/schema/phrase.ts';
import { rowsOf } from '../../../engine/server/database/database.ts';
import type { Effect } from '../../../engine/server/plugin.ts';
import { Refusal } from '../../../engine/server/refusal.ts';
import { type Draft, draftOf, isSound, touches, type Writing } from '../../../engine/server/write/draft.ts';
import { addMissingRows } from '../../../engine/server/write/refs.ts';
import { revise, storedWith, turnTo } from '../../../engine/server/write/revise.ts';
import { isIdentityCard } from '../identifiers.ts';

interface UserUnit {
  /** Negative until a new unit is stored. */
  id: number;
  name: string;
  partyCode: string | null;
}

/** The name and number by which one draft refers to its user. */
interface Claim {
  draft: Draft;
  name: string;
  code: string | null;
  /** The unit that the draft refers to by id, if no name was typed. */
  picked?: Row;
}

const UNIT = sql`id, name, party_code as "partyCode"`;

/** A station has entered the units that it added, and those that it referred to by number. */
function unitsEnteredBy({ db, catalog }: Writing, stationId: number | null): Promise<UserUnit[]> {
  return rowsOf(
    db,
    stationId
      ? sql`
        select ${UNIT} from department where station_id = ${stationId} or id in (
          select department_id from cylinder where station_id = ${stationId} and party_code is not null)`
      : sql`
        select ${UNIT} from department where division_code = ${catalog.region.code}
          and (station_id is null or id in (select department_id from vessel))`,
  );
}

/**
 * Matches one station's references to user units. It remembers each match, so that the rows of a file agree with each
 * other.
 */
class Matcher {
  private readonly byName = new Map<string, UserUnit[]>();

  constructor(
    entered: UserUnit[],
    private readonly byCode: Map<string, UserUnit>,
    private readonly newId: () => number,
  ) {
    for (const unit of entered) this.learn(unit);
  }

  match(claims: Claim[]): void {
    const [numbered, unnumbered] = partition(claims, 'code');
    for (const namesakes of Object.values(groupBy(numbered, ({ name }) => `@${fold(name)}`))) {
      const newCodes = uniq(map(namesakes, 'code')).filter((code) => !this.byCode.has(String(code)));
      for (const claim of namesakes) this.matchByCode(claim, String(claim.code), newCodes.length === 1);
    }
    for (const claim of unnumbered) this.matchByName(claim);
  }

  private namesakesOf(name: string): UserUnit[] {
    return this.byName.get(fold(name)) ?? [];
  }

  private learn(unit: UserUnit): void {
    this.byName.set(fold(unit.name), uniqBy([...this.namesakesOf(unit.name), unit], 'id'));
  }

  private assign({ draft, name }: Claim, unit: UserUnit): void {
    this.learn(unit);
    if (unit.partyCode) this.byCode.set(unit.partyCode, unit);
    draft.values.departmentId = unit.id;
    if (unit.id > 0) return;
    // A new unit is made from the first of its rows that is stored.
    draft.values.partyCode = unit.partyCode;
    draft.typedNames = { ...draft.typedNames, departmentId: name };
  }

  private matchByName(claim: Claim): void {
    const [unit, other] = this.namesakesOf(claim.name);
    if (!other) return this.assign(claim, unit ?? { id: this.newId(), name: claim.name, partyCode: null });
    claim.draft.problems.push({
      field: 'partyCode',
      message: phrase('有几个使用单位都叫“{name}”，请填写号码', { name: claim.name }),
    });
  }

  /**
   * An existing unit without a number receives this one, unless it is ambiguous which unit or which number is meant.
   */
  private matchByCode(claim: Claim, code: string, isOnlyNewCode: boolean): void {
    const { draft, name, picked } = claim;
    const holder = this.byCode.get(code);
    if (holder && fold(holder.name) !== fold(name)) {
      const remark = { field: 'partyCode', message: phrase('这个号码已登记在另一个名称下，请核对') };
      // A company's name may be abbreviated, so a mismatch only warns. It is an error for a person, or for a unit
      // picked by id.
      if (picked || isIdentityCard(code)) return void draft.problems.push(remark);
      draft.warnings.push(remark);
    }
    const [bare, other] = this.namesakesOf(name).filter(
      ({ id, partyCode }) => !partyCode && id === (picked?.id ?? id),
    );
    const unit =
      holder ?? (bare && !other && isOnlyNewCode ? bare : { id: this.newId(), name, partyCode: code });
    unit.partyCode = code;
    if (picked && unit.id !== picked.id)
      draft.warnings.push({
        field: 'partyCode',
        message: phrase('按这个号码，使用单位是另一个“{name}”，车辆将记在其名下', { name }),
      });
    this.assign(claim, unit);
  }
}

function claimOf(draft: Draft, units: Record<string, Row>): Claim | [] {
  const { values, typedNames, warnings } = draft;
  const code = values.partyCode ? String(values.partyCode) : null;
  if (typedNames?.departmentId) return { draft, name: typedNames.departmentId, code };
  const picked = units[Number(values.departmentId)];
  if (code && !picked)
    warnings.push({ field: 'departmentId', message: phrase('填了号码，还须填写使用单位') });
  return picked && code && picked.partyCode !== code
    ? { draft, name: String(picked.name), code, picked }
    : [];
}

/** Sets `departmentId` of cylinders or vessels from the name or id, and the `partyCode`, that they were given. */
export async function identifyUserUnits(drafts: Draft[], writing: Writing): Promise<void> {
  const changed = drafts.filter((draft) => touches(draft, 'departmentId', 'partyCode'));
  // If the user changes and the number does not, the number is the former user's and is cleared.
  for (const draft of changed) if (!touches(draft, 'partyCode')) draft.values.partyCode = null;
  const picked = await storedWith(writing, 'department', 'id', map(changed, 'values.departmentId'));
  const units = keyBy(picked, 'id');
  const claims = changed.flatMap((draft) => claimOf(draft, units));
  const holders = await storedWith(writing, 'department', 'partyCode', map(claims, 'code'));
  const byCode = new Map(holders.reverse().map((row) => [String(row.partyCode), row as Row & UserUnit]));
  let lastId = 0;
  for (const own of Object.values(groupBy(claims, 'draft.values.stationId'))) {
    const stationId = Number(own[0]?.draft.values.stationId) || null;
    // A regulator who picks a unit that no station entered may give it its number.
    const pickedForVessels = stationId ? [] : (reject(picked, 'stationId') as (Row & UserUnit)[]);
    const entered = [...(await unitsEnteredBy(writing, stationId)), ...pickedForVessels];
    new Matcher(entered, byCode, () => --lastId).match(own);
  }
}

/**
 * Identifies the user unit for an application, whose own row is not a cylinder. It returns the unit's id, and adds any
 * problems and warnings to the application. A new unit is stored only with `isAdding`.
 */
export async function userUnitFor(
  application: Draft,
  claim: Values,
  writing: Writing,
  { isAdding }: { isAdding: boolean },
): Promise<number> {
  const [station] = await storedWith(writing, 'station', 'id', [claim.stationId]);
  const { problems, warnings, typedNames } = application;
  const draft = {
    ...draftOf({ ...claim, divisionCode: station?.divisionCode }),
    problems,
    warnings,
    typedNames,
  };
  await identifyUserUnits([draft], writing);
  if (isAdding && isSound(draft)) await addMissingRows(turnTo(writing, 'cylinder', undefined), [draft]);
  return Number(draft.values.departmentId);
}

/** Saves the number given with a cylinder or a vessel on its user unit, if the unit had none. */
export const keepPartyCodes: Effect = async (_, writing, drafts) => {
  const numbered = drafts.filter((draft) => draft.values.partyCode && touches(draft, 'partyCode'));
  const codes = new Map(numbered.map(({ values }) => [values.departmentId, values.partyCode]));
  const units = await storedWith(writing, 'department', 'id', [...codes.keys()]);
  await revise(
    turnTo(writing, 'department', '补填号码'),
    filter(units, { partyCode: null }).map(({ id }) => ({ id, partyCode: codes.get(id) })),
  );
};

/** Only a unit's own regulator may edit it. If it moves to another division, its cylinders and vessels move with it. */
export const moveWithUserUnit: Effect = async (_, writing, drafts) => {
  if (drafts.some(({ before }) => !reaches(writing.caller, String(before?.divisionCode))))
    throw new Refusal('forbidden', phrase('只有使用单位所在地的监管单位才能修改它'));
  const moved = map(
    drafts.filter((draft) => touches(draft, 'divisionCode')),
    'values.id',
  );
  for (const entity of ['cylinder', 'vessel']) {
    const rows = await storedWith(writing, entity, 'departmentId', moved);
    await revise(
      turnTo(writing, entity, '使用单位迁址'),
      rows.map(({ id }) => ({ id })),
    );
  }
};
