import { noop } from 'lodash-es';
import { useEffect, useRef, useState } from 'react';
import { JOBS } from '../../schema/protocol.ts';
import { isJobActive, type JobView } from '../../schema/view/job-view.ts';
import { type ApiError, pollingApi, signedInApi } from '../api.ts';

const POLL_MS = 700;

export interface JobTracker {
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
function ignoreTransientError(error: ApiError): undefined {
  if (error.status > 0 && error.status < 500) throw error;
  return undefined;
}

export function useJob(): JobTracker {
  const [job, setJob] = useState<JobView>();
  const isMounted = useRef(true);
  useEffect(() => {
    isMounted.current = true;
    return () => void (isMounted.current = false);
  }, []);

  async function follow(queuedJob: JobView): Promise<JobView | undefined> {
    let latest = queuedJob;
    try {
      while (isJobActive(latest) && isMounted.current) {
        setJob(latest);
        await new Promise((resolve) => setTimeout(resolve, POLL_MS));
        latest =
          (await pollingApi.call<JobView>(`${JOBS}/${queuedJob.id}`).catch(ignoreTransientError)) ?? latest;
      }
    } finally {
      setJob(undefined);
    }
    return isMounted.current ? latest : undefined;
  }

  // Cancelling fails if the job has just ended. The next poll shows that, so the error is ignored.
  const cancel = (): void =>
    void signedInApi.call(`${JOBS}/${job?.id}/cancel`, { method: 'POST' }).catch(noop);
  return { job, follow, cancel };
}
