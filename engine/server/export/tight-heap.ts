import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const GROWTH_PERCENT = 25;
/** V8 then chooses for itself. */
const AS_USUAL = 0;

let working = 0;

/** V8 decides at the end of each collection how far the heap may grow, so the setting needs one to take hold. */
function tighten(): void {
  setFlagsFromString(`--heap-growing-percent=${GROWTH_PERCENT}`);
  setFlagsFromString('--expose-gc');
  runInNewContext('gc()');
}

/**
 * V8 lets its heap grow to several times what is alive before it collects, and a long export fills all of that with
 * rows that have been written. For the time of this work it collects sooner.
 */
export async function inTightHeap<T>(work: () => Promise<T>): Promise<T> {
  if (working++ === 0) tighten();
  try {
    return await work();
  } finally {
    if (--working === 0) setFlagsFromString(`--heap-growing-percent=${AS_USUAL}`);
  }
}
