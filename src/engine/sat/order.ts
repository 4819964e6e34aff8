/** The order in which to decide variables: the one last seen in a conflict comes first (Biere and Fröhlich, 2015). */
export class VariableOrder {
  readonly #older: number[] = [];
  readonly #newer: number[] = [];
  readonly #stamps: number[] = [];
  #clock = 0;
  #newest = -1;
  #oldest = -1;
  /** Every newer variable has a value. */
  #cursor = -1;

  /** New variables come last, so the inputs of a circuit are decided before its gates. */
  add(): void {
    const variable = this.#stamps.length;
    this.#stamps.push(-variable);
    this.#older.push(-1);
    this.#newer.push(this.#oldest);
    if (this.#oldest >= 0) this.#older[this.#oldest] = variable;
    else this.#newest = variable;
    this.#oldest = variable;
    this.#cursor = this.#newest;
  }

  /** Moves variables that have values to the front. */
  promote(variables: number[]): void {
    const stamps = this.#stamps;
    for (const variable of this.#oldestFirst(variables)) {
      stamps[variable] = ++this.#clock;
      if (variable === this.#newest) continue;
      const older = this.#older[variable];
      const newer = this.#newer[variable];
      this.#older[newer] = older;
      if (older >= 0) this.#newer[older] = newer;
      else this.#oldest = newer;
      this.#older[variable] = this.#newest;
      this.#newer[this.#newest] = variable;
      this.#newest = variable;
    }
    this.#cursor = this.#newest;
  }

  /** Shell's sort. The built-in one, with its callback, took a tenth of the solver's time. */
  #oldestFirst(variables: number[]): number[] {
    const stamps = this.#stamps;
    for (let gap = variables.length >> 1; gap > 0; gap = gap === 2 ? 1 : Math.floor(gap / 2.3)) {
      for (let next = gap; next < variables.length; next++) {
        const variable = variables[next];
        let at = next;
        for (; at >= gap && stamps[variables[at - gap]] > stamps[variable]; at -= gap)
          variables[at] = variables[at - gap];
        variables[at] = variable;
      }
    }
    return variables;
  }

  release(variable: number): void {
    if (this.#cursor < 0 || this.#stamps[variable] > this.#stamps[this.#cursor]) this.#cursor = variable;
  }

  /** The first variable without a value, or -1. `values` is indexed by literal. */
  next(values: readonly number[]): number {
    let variable = this.#cursor;
    while (variable >= 0 && values[2 * variable] !== 0) variable = this.#older[variable];
    return (this.#cursor = variable);
  }
}
