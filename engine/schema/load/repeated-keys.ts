import { visit } from 'jsonc-parser';

/** The paths of keys that stand twice in one object. JSON.parse keeps the second and says nothing. */
export function repeatedKeys(text: string): string[][] {
  const open: Set<string>[] = [];
  const repeated: string[][] = [];
  visit(text, {
    onObjectBegin: () => void open.push(new Set()),
    onObjectEnd: () => void open.pop(),
    onObjectProperty(key, _offset, _length, _line, _character, pathOf) {
      if (open.at(-1)?.has(key)) repeated.push([...pathOf().map(String), key]);
      open.at(-1)?.add(key);
    },
  });
  return repeated;
}
