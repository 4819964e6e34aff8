/**
 * The templates of Declare, as formulas over `a` and `b`. A run starts in a state where no task has run yet, so its
 * first task is at the second position.
 */
export const DECLARE_TEMPLATES: Readonly<Record<string, string>> = {
  existence: 'F a',
  absence: 'G !a',
  at_most_once: 'G(a -> X G !a)',
  exactly_once: 'F a & at_most_once(a)',
  init: 'X[!] a',
  end: 'F(a & last)',
  choice: 'F a | F b',
  exclusive_choice: 'F a <-> G !b',
  responded_existence: 'F a -> F b',
  coexistence: 'F a <-> F b',
  response: 'G(a -> F b)',
  precedence: '!b W a',
  succession: 'response(a, b) & precedence(a, b)',
  alternate_response: 'G(a -> X[!](!a U b))',
  alternate_precedence: 'precedence(a, b) & G(b -> X precedence(a, b))',
  alternate_succession: 'alternate_response(a, b) & alternate_precedence(a, b)',
  chain_response: 'G(a -> X[!] b)',
  chain_precedence: '!b & G(X[!] b -> a)',
  chain_succession: 'chain_response(a, b) & chain_precedence(a, b)',
  not_coexistence: '!(F a & F b)',
  not_responded_existence: 'not_coexistence(a, b)',
  not_succession: 'G(a -> X G !b)',
  not_response: 'not_succession(a, b)',
  not_precedence: 'not_succession(a, b)',
  not_chain_succession: 'G(a -> X !b)',
  not_chain_response: 'not_chain_succession(a, b)',
  not_chain_precedence: 'not_chain_succession(a, b)',
};

/** `ChainResponse`, `chain-response` and `chain_response` are one template. */
export function findTemplate(name: string): string | undefined {
  return Object.entries(DECLARE_TEMPLATES).find(([known]) => folded(known) === folded(name))?.[1];
}

function folded(name: string): string {
  return name.replace(/[-_]/g, '').toLowerCase();
}
