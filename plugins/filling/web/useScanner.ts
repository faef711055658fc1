/** A barcode gun is a keyboard that types quickly and ends with Enter, wherever the focus happens to be. */
import { useCallback, useRef } from 'react';
import { useWindowEvent } from 'qiping/web';

/** Keys that follow each other without a pause. */
interface Burst {
  text: string;
  start: number;
  end: number;
  /** The text boxes that it has typed into, each with what it held before. */
  boxes: Map<HTMLInputElement, string>;
}

const PAUSE_MS = 1000;
/** Nobody types faster than this for each key. */
const GUN_MS = 100;
const READING = /^-?\d{1,4}([.,]\d*)?(kg|mpa)?$/i;

function isScan({ text, start, end, boxes }: Burst): boolean {
  if (boxes.size === 0) return text.length > 1;
  const isQuick = end - start <= GUN_MS * (text.length - 1);
  return /\d{8}/.test(text) || (isQuick && text.length > 3 && /\d/.test(text) && !READING.test(text));
}

function undo({ boxes }: Burst): void {
  for (const [box, before] of boxes) {
    box.setRangeText(before, 0, box.value.length, 'end');
    box.dispatchEvent(new Event('input', { bubbles: true }));
  }
}

export function focusStep(): void {
  document.querySelector<HTMLElement>('.desk [data-first], .desk .readings label:last-child input')?.focus();
}

/** Takes a scan out of whichever of the desk's inputs it went into. The barcode box submits its own. */
export function useScanner(onScan: (barcode: string) => void): void {
  const burst = useRef<Burst>();
  const listen = useCallback(
    (event: KeyboardEvent): void => {
      const { key, timeStamp } = event;
      if (key === 'Shift' || key === 'CapsLock') return;
      // After a stray click the gun would type into nothing.
      if (document.activeElement === document.body && key !== 'Tab') focusStep();
      const focused = document.activeElement;
      const box = focused instanceof HTMLInputElement && focused.type === 'text' ? focused : undefined;
      const last = burst.current && timeStamp - burst.current.end < PAUSE_MS ? burst.current : undefined;
      burst.current = undefined;
      if (!focused?.closest('.desk') && (focused?.closest('[role=dialog], input, textarea') ?? true)) return;
      if (/^[!-~]$/.test(key) && !event.ctrlKey && !event.metaKey) {
        const { text = '', start = timeStamp, boxes = new Map<HTMLInputElement, string>() } = last ?? {};
        if (box && !boxes.has(box)) boxes.set(box, box.value);
        burst.current = { text: text + key, start, end: timeStamp, boxes };
      }
      if (key !== 'Enter' || !last) return;
      const isInBarcodeBox = box?.name === 'barcode' && box.value.endsWith(last.text);
      const hasLeftItsBox = [...last.boxes.keys()].some(({ name }) => name === 'barcode');
      if (isInBarcodeBox || !(hasLeftItsBox || isScan(last))) return;
      event.preventDefault();
      undo(last);
      focusStep();
      onScan(last.text);
    },
    [onScan],
  );
  useWindowEvent('keydown', listen);
}
