import { useState } from 'react';
import { type ApiError, useApi } from '../../../engine/web/api.ts';
import { IdempotencyKey } from '../../../engine/web/idempotency-key.ts';
import { useAsyncAction } from '../../../engine/web/useAsyncAction.ts';
import { type Design, DESIGNER, type PublishReply } from '../../../engine/schema/design/protocol.ts';

export interface CommitProps {
  design: Design;
  onDone: (reply: PublishReply) => void;
  onConflict: () => void;
  onClose: () => void;
}

/** Publishes or rolls back, and keeps the reason if that is refused. */
export function useCommit(
  kind: 'publish' | 'rollback',
  { design: { divisionCode, page, basis }, onDone, onConflict }: CommitProps,
): { commit: (more: object) => void; isBusy: boolean; error?: ApiError } {
  const api = useApi();
  const [error, setError] = useState<ApiError>();
  const [key] = useState(() => new IdempotencyKey());
  const [commit, isBusy] = useAsyncAction((more: object) =>
    key
      .send((idempotencyKey) =>
        api.call<PublishReply>(`${DESIGNER}/${kind}`, {
          method: 'POST',
          data: { divisionCode, page, basis, ...more },
          idempotencyKey,
        }),
      )
      .then(onDone, (refusal: ApiError) => {
        setError(refusal);
        if (refusal.status === 409) onConflict();
      }),
  );
  return { commit, isBusy, error };
}
