# Sensors see doors and the lift. A visit to the vault is hidden while it lasts, but the lift gives it away one step
# later: the second check fails.
opacity:
  - { secret: vault, kind: current-state }
  - { secret: vault, kind: k-step, k: 1 }
