import { noop } from 'lodash-es';
import { useEffect, useRef, useState } from 'react';
import { JOBS } from '../../schema/protocol.ts';
import { isOpen, type JobView } from '../../schema/view/job-view.ts';
import { type ApiError, pollingApi, signedInApi } from '../api.ts';

const POLL_MS = 700;

export interface Following {
  /** The job as last seen. */
  job?: JobView;
  /** Gives the job once it has ended, and nothing if the component has gone by then. The job goes on either way. */
  follow: (job: JobView) => Promise<JobView | undefined>;
  cancel: () => void;
}

/** A server that is restarting has not lost the job. */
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

  // It is refused if the job has just ended, which the next poll shows.
  const cancel = (): void =>
    void signedInApi.call(`${JOBS}/${job?.id}/cancel`, { method: 'POST' }).catch(noop);
  return { job, follow, cancel };
}
