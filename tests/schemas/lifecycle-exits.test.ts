/** No lifecycle has a dead end: some role can take a row out of every state, unless that state is final on purpose. */
import { uniq } from 'lodash-es';
import { expect, test } from 'vitest';
import { errorsWith, schemasWith } from '../support/schemas.ts';

/** By entity, field and state: how a row that got there by mistake is put right. */
const FINAL = {
  'amendment.state 3': 'Apply for the opposite change.',
  'binding.state 4': 'Apply again.',
  'blacklisting.state ended': 'Blacklist the cylinder again.',
  'certificate.state 4': 'Apply again.',
  'cylinder.approvalStatus 4': 'Apply again.',
  'deliveryOrder.state cancelled': 'Order again.',
  'deliveryOrder.state delivered': 'Scan the cylinders back in, which refunds their deposits.',
  'deposit.state voided': "Enter the deposit again: its receipt's number is free.",
  'exemption.state 4': 'Apply again.',
  'householdHazard.state rejected': 'Record the remedy on the hazard that the rejection has raised.',
  'householdHazard.state voided': 'Check the household again.',
  'inspection.state voided': 'Enter the inspection again.',
  'outboxMessage.state waiting': 'The server sends it, or marks it as failed.',
  'policy.state 4': 'Apply again.',
  'stationToken.state revoked': 'Issue another token: a revoked secret must stay useless.',
  'transfer.state approved': 'Transfer the cylinder back.',
  'unionMember.state ended': 'Add the station to the union again.',
  'vehiclePass.state 4': 'Apply again.',
  'vesselInspection.state voided': 'Enter the inspection again.',
};

/** The transitions that some page offers and some role is granted. */
function grantedTransitions({ pages, roles }) {
  const isGranted = (page, action) =>
    page.isForEverybody ||
    [...roles.values()].some(
      ({ kind, grants }) => kind === 'manager' || grants.get(page.id)?.has(action.name),
    );
  return new Set(
    [...pages.values()].flatMap((page) =>
      page.rowActions.flatMap((action) =>
        action.transition && isGranted(page, action) ? action.transition : [],
      ),
    ),
  );
}

function deadEnds(catalog) {
  const granted = grantedTransitions(catalog);
  return [...catalog.entities.values()].flatMap(({ name, lifecycles }) =>
    lifecycles.flatMap(({ field, transitions }) => {
      const all = [...transitions.values()];
      const leaves = (state) => (transition) =>
        granted.has(transition) &&
        transition.from.values.includes(state) &&
        transition.to !== state &&
        !transition.staysIn.includes(state);
      return uniq([field.default, ...all.flatMap(({ from, to }) => [...from.values, to])])
        .filter((state) => !all.some(leaves(state)))
        .map((state) => `${name}.${field.name} ${state}`);
    }),
  );
}

test('every state has a way out, or is known to be final', () => {
  expect(deadEnds(schemasWith({}).catalog()).sort()).toEqual(Object.keys(FINAL).sort());
});

test('a state whose way out is on no page is found', () => {
  const patch = { 'pages/Regulatory/Complaints.json': { rowActions: { reopen: null } } };
  expect(deadEnds(schemasWith(patch).catalog())).toContain('complaint.state answered');
});

test('a transition stays only in a state that it starts from', () => {
  const patch = {
    'entities/deposit.json': { lifecycle: { transitions: { refund: { staysIn: ['voided'] } } } },
  };
  expect(errorsWith(patch)[0].message).toMatch('"voided" is not under "from"');
});
