import { noop } from 'lodash-es';
import { useEffect, useRef, useState } from 'react';
import { JOBS } from '../../schema/protocol.ts';
import { isOpen, type JobView } from '../../schema/view/job-view.ts';
import { type ApiError, pollingApi, signedInApi } from '../api.ts';

const POLL_MS = 700;

export interface Following {
  /** The job as last seen. */
  job?: JobView;
  /**
   * Polls the job and resolves with it when it ends, or with undefined if the component unmounts first. The job
   * continues either way.
   */
  follow: (job: JobView) => Promise<JobView | undefined>;
  cancel: () => void;
}

/** A job survives a restart of the server, so polling continues through network and 5xx errors. */
function unlessPassing(error: ApiError): undefined {
  if (error.status > 0 && error.status < 500) throw error;
  return undefined;
}

export function useJob(): Following {
  const [job, setJob] = useState<JobView>();
  const isShown = useRef(true);
  useEffect(() => {
    isShown.current = true;
    return () => void (isShown.current = false);
  }, []);

  async function follow(asked: JobView): Promise<JobView | undefined> {
    let latest = asked;
    try {
      while (isOpen(latest) && isShown.current) {
        setJob(latest);
        await new Promise((resolve) => setTimeout(resolve, POLL_MS));
        latest = (await pollingApi.call<JobView>(`${JOBS}/${asked.id}`).catch(unlessPassing)) ?? latest;
      }
    } finally {
      setJob(undefined);
    }
    return isShown.current ? latest : undefined;
  }

  // Cancelling fails if the job has just ended. The next poll shows that, so the error is ignored.
  const cancel = (): void =>
    void signedInApi.call(`${JOBS}/${job?.id}/cancel`, { method: 'POST' }).catch(noop);
  return { job, follow, cancel };
}
