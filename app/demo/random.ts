/** A seeded random number generator, so that the demo is the same city every time. */
export class SeededRandom {
  constructor(private state: number) {}

  /** Returns a number from 0 up to but not including 1, by the Lehmer algorithm. */
  next(): number {
    this.state = (this.state * 48_271) % 2_147_483_647;
    return this.state / 2_147_483_647;
  }

  between(min: number, max: number): number {
    return min + Math.floor(this.next() * (max - min + 1));
  }

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  pick<T>(items: readonly T[]): T {
    return items[this.between(0, items.length - 1)] as T;
  }

  weighted<T extends { weight: number }>(items: readonly T[]): T {
    let rest = this.next() * items.reduce((sum, { weight }) => sum + weight, 0);
    return items.find(({ weight }) => (rest -= weight) < 0) ?? this.pick(items);
  }

  digits(count: number): string {
    return Array.from({ length: count }, () => this.between(0, 9)).join('');
  }

  person(): string {
    return (
      this.pick([...'王李张刘陈杨赵黄周吴徐孙']) +
      this.pick(['示民', '例华', '演东', '样芳', '拟军', '虚燕', '范平', '模青'])
    );
  }
}
