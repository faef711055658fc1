export function firstDuplicate(names: string[]): string | undefined {
  return names.find((name, index) => names.indexOf(name) < index);
}
