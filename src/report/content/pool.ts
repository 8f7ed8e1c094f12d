/** Keeps each value once, however often it is added. */
export class Pool<T> {
  readonly values: T[] = [];
  #indexes = new Map<string, number>();

  indexOf = (value: T): number => {
    const key = JSON.stringify(value);
    if (!this.#indexes.has(key)) this.#indexes.set(key, this.values.push(value) - 1);
    return this.#indexes.get(key) as number;
  };
}
