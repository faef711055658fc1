/** A barcode scanner acts as a keyboard that types quickly and ends with Enter, wherever the focus is. */
import { useCallback, useRef } from 'react';
import { useWindowEvent } from 'qiping/web';

/** Keys that follow each other without a pause. */
interface KeySequence {
  text: string;
  start: number;
  end: number;
  /** The text inputs that were typed into, each with its previous value. */
  inputs: Map<HTMLInputElement, string>;
}

const MAX_PAUSE_MS = 1000;
/** A person cannot type faster than this. */
const SCANNER_MS_PER_KEY = 100;
const MEASUREMENT = /^-?\d{1,4}([.,]\d*)?(kg|mpa)?$/i;

function isScan({ text, start, end, inputs }: KeySequence): boolean {
  if (inputs.size === 0) return text.length > 1;
  const isQuick = end - start <= SCANNER_MS_PER_KEY * (text.length - 1);
  return /\d{8}/.test(text) || (isQuick && text.length > 3 && /\d/.test(text) && !MEASUREMENT.test(text));
}

function restoreInputs({ inputs }: KeySequence): void {
  for (const [input, before] of inputs) {
    input.setRangeText(before, 0, input.value.length, 'end');
    input.dispatchEvent(new Event('input', { bubbles: true }));
  }
}

export function focusStep(): void {
  document.querySelector<HTMLElement>('.desk [data-first], .desk .readings label:last-child input')?.focus();
}

/**
 * Detects a scan in any of the desk's inputs and removes its text from there. The barcode input submits its own
 * scans.
 */
export function useScanner(onScan: (barcode: string) => void): void {
  const sequence = useRef<KeySequence>();
  const onKeyDown = useCallback(
    (event: KeyboardEvent): void => {
      const { key, timeStamp } = event;
      if (key === 'Shift' || key === 'CapsLock') return;
      // After a stray click nothing has the focus, and the scanner's keys would be lost.
      if (document.activeElement === document.body && key !== 'Tab') focusStep();
      const focused = document.activeElement;
      const input = focused instanceof HTMLInputElement && focused.type === 'text' ? focused : undefined;
      const last =
        sequence.current && timeStamp - sequence.current.end < MAX_PAUSE_MS ? sequence.current : undefined;
      sequence.current = undefined;
      if (!focused?.closest('.desk') && (focused?.closest('[role=dialog], input, textarea') ?? true)) return;
      if (/^[!-~]$/.test(key) && !event.ctrlKey && !event.metaKey) {
        const { text = '', start = timeStamp, inputs = new Map<HTMLInputElement, string>() } = last ?? {};
        if (input && !inputs.has(input)) inputs.set(input, input.value);
        sequence.current = { text: text + key, start, end: timeStamp, inputs };
      }
      if (key !== 'Enter' || !last) return;
      const isInBarcodeInput = input?.name === 'barcode' && input.value.endsWith(last.text);
      const startedInBarcodeInput = [...last.inputs.keys()].some(({ name }) => name === 'barcode');
      if (isInBarcodeInput || !(startedInBarcodeInput || isScan(last))) return;
      event.preventDefault();
      restoreInputs(last);
      focusStep();
      onScan(last.text);
    },
    [onScan],
  );
  useWindowEvent('keydown', onKeyDown);
}
