# Non-inference: Low can never rule out that High did nothing. It is total-opacity of "High has acted".
# The notice breaks it, so the second check fails.
observers:
  Low:
    sees: [read]
  Low with notices:
    sees: [read, notify]

opacity:
  - { observer: Low, secret: high_acted, kind: total }
  - { observer: Low with notices, secret: high_acted, kind: total }
