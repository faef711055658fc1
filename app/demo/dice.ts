/** Seeded chance, so that the demo is the same city every time. */
export class Dice {
  constructor(private state: number) {}

  /** From 0 up to but not including 1: a Lehmer generator. */
  next(): number {
    this.state = (this.state * 48_271) % 2_147_483_647;
    return this.state / 2_147_483_647;
  }

  between(least: number, most: number): number {
    return least + Math.floor(this.next() * (most - least + 1));
  }

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  pick<T>(things: readonly T[]): T {
    return things[this.between(0, things.length - 1)] as T;
  }

  weighted<T extends { weight: number }>(things: readonly T[]): T {
    let rest = this.next() * things.reduce((sum, { weight }) => sum + weight, 0);
    return things.find(({ weight }) => (rest -= weight) < 0) ?? this.pick(things);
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
