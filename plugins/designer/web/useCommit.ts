import { useState } from 'react';
import {
  type ApiError,
  type Design,
  DESIGNER,
  IdempotencyKey,
  type PublishReply,
  useApi,
  useAsyncAction,
} from 'qiping/web';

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
      .then(onDone, (failure: ApiError) => {
        setError(failure);
        if (failure.status === 409) onConflict();
      }),
  );
  return { commit, isBusy, error };
}
