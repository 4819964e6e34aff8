# Each moment has an alibi, but no one run is innocent throughout: the second check fails.
observers:
  Eve:
    sees: [a, b]

opacity:
  - { secret: early_secret or late_secret, kind: always }
  - { secret: early_secret or late_secret, kind: total }
