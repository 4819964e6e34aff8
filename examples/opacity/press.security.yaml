# No one can tell that the press is worn while it works. A jam shows that it was: the second check fails.
opacity:
  - { secret: worn_*, kind: current-state }
  - { secret: worn_*, kind: always }
