import { notifyManager, QueryClient } from '@tanstack/react-query';

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      // A failure is shown at once, with a button to retry.
      retry: false,
      // A browser on an intranet may report that it is offline while the server is reachable.
      networkMode: 'always',
    },
  },
});

// By default a reply is rendered from a timer, which delays every list by a task.
notifyManager.setScheduler(queueMicrotask);
