/** A filling holds only its latest explanation and decision. Every round is also kept as an append-only step. */
import { type Draft, insertUnchecked, type WriteContext } from 'qiping/plugin';

/** Maps the state that a filling enters to the step's name and the field that holds its text. */
const STEPS: Record<string, [step: string, field: string]> = {
  explained: ['explain', 'explanation'],
  accepted: ['accept', 'auditOpinion'],
  rejected: ['reject', 'auditOpinion'],
  voided: ['void', 'voidReason'],
  recorded: ['restore', 'restoreReason'],
};

/** `moved` are fillings whose state has just changed. */
export async function addFillingSteps(context: WriteContext, moved: Draft[]): Promise<void> {
  const isReopening = context.action?.transition?.name === 'reopen';
  await insertUnchecked(
    context,
    'fillingStep',
    moved.map(({ values }) => {
      const [step, field = ''] = isReopening
        ? ['reopen', 'auditOpinion']
        : (STEPS[String(values.state)] ?? []);
      return { fillingId: values.id, step, text: values[field] };
    }),
  );
}
