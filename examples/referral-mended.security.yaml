# The insurer sees only the messages that it gets. They must not tell it which tests a patient has.
observers:
  Insurer:
    sees: ['pool:Insurer']

opacity:
  - observer: Insurer
    task: Test for HIV

soundness: true
