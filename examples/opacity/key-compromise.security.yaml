# Ciphertext alone hides the vote. Whoever can break the key reads it until the next refresh, so the second check fails.
observers:
  Listener:
    sees: { send_yes: ciphertext, send_no: ciphertext, refresh: refresh }
  Codebreaker:
    sees: { send_yes: ciphertext, send_no: ciphertext, refresh: refresh }
    places: [key_known]
    rules:
      - when: key_known
        sees: { send_yes: 'yes', send_no: 'no' }

opacity:
  - { observer: Listener, secret: votes_yes, kind: always }
  - { observer: Codebreaker, secret: votes_yes, kind: always }
