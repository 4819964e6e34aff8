# The protocol keeps the payer anonymous. It is meant to tell that one of the three paid, so the last check fails.
initial:
  - product:
      - { anne_to_speak: 1, bob_to_speak: 1, charlie_to_speak: 1 }
      - - { anne_free: 1, bob_free: 1, charlie_free: 1 }
        - { anne_paid: 1, bob_free: 1, charlie_free: 1 }
        - { anne_free: 1, bob_paid: 1, charlie_free: 1 }
        - { anne_free: 1, bob_free: 1, charlie_paid: 1 }
      - [{ anne_heads: 2 }, { anne_tails: 2 }]
      - [{ bob_heads: 2 }, { bob_tails: 2 }]
      - [{ charlie_heads: 2 }, { charlie_tails: 2 }]

observers:
  Yves:
    sees: ['*']
  Anne:
    sees: ['*']
    places: [anne_paid, anne_free, anne_heads, anne_tails, charlie_heads, charlie_tails]

opacity:
  - { name: Yves cannot tell that Anne paid, observer: Yves, secret: anne_paid, kind: initial }
  - { name: Yves cannot tell that Bob paid, observer: Yves, secret: bob_paid, kind: initial }
  - { name: Yves cannot tell that Charlie paid, observer: Yves, secret: charlie_paid, kind: initial }
  - { name: Anne cannot tell that Bob paid, observer: Anne, secret: bob_paid, kind: total }
  - { name: Anne cannot tell that Charlie paid, observer: Anne, secret: charlie_paid, kind: total }
  - name: Yves cannot tell that a diner paid
    observer: Yves
    secret: anne_paid + bob_paid + charlie_paid = 1
    kind: initial
