/** React hooks that screens commonly need. */
export { useConfirmedClose, useUnsavedInput } from '../../web/unsaved-input.ts';
export { useDebounced } from '../../web/useDebounced.ts';
export { useOnMount } from '../../web/useOnMount.ts';
export { useRootClass } from '../../web/useRootClass.ts';
export { useStableCallback } from '../../web/useStableCallback.ts';
export { useWindowEvent } from '../../web/useWindowEvent.ts';
