import { type Net, occurrences } from '../../models/net/net.ts';
import type { IllustratedFinding } from '../illustrate.ts';

/** Which findings each part of a picture belongs to, by the part's id. */
export class Marks {
  readonly #classes = new Map<string, Set<string>>();
  readonly #about = new Map<string, IllustratedFinding[]>();

  constructor(findings: readonly IllustratedFinding[], net?: Net) {
    for (const finding of findings) {
      const { mark, elements = [], firing = [] } = finding;
      if (mark === undefined) continue;
      const passed = net
        ? firing.flatMap((step) => net.transitions[step].inputs.map(({ place }) => net.places[place]))
        : [];
      for (const { id } of [...(net ? occurrences(net, firing) : []), ...passed]) this.#add(id, `run-${mark}`);
      for (const id of new Set(elements)) {
        this.#add(id, `about-${mark}`);
        if (toneOf(finding) === 'violated') this.#add(id, 'at-fault');
        if (!this.#about.get(id)?.push(finding)) this.#about.set(id, [finding]);
      }
    }
  }

  classesOf(id: string): string {
    return [...(this.#classes.get(id) ?? [])].join(' ');
  }

  about(id: string): readonly IllustratedFinding[] {
    return this.#about.get(id) ?? [];
  }

  #add(id: string, name: string): void {
    this.#classes.set(id, (this.#classes.get(id) ?? new Set<string>()).add(name));
  }
}

export function toneOf({ verdict, waived }: IllustratedFinding): IllustratedFinding['verdict'] | 'waived' {
  return waived === undefined ? verdict : 'waived';
}
