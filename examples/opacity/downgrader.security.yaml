# The reader learns nothing while the report is classified. The second check fails, as a downgrade is meant to.
observers:
  Reader:
    sees: { 'fetch_*': refused, downgrade: downgrade }
    rules:
      - when: released
        sees: { fetch_good: good news, fetch_bad: bad news }

opacity:
  - { name: A classified report stays secret, observer: Reader, secret: bad and classified, kind: current-state }
  - { name: The report stays secret for ever, observer: Reader, secret: bad, kind: current-state }
