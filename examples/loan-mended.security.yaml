# The courier is an outside firm. It must not find out what the bank decides about an applicant.
labels:
  high: [Flag for fraud, Grant loan]
  low: ['lane:Courier']

observers:
  Courier:
    sees: ['lane:Courier']

opacity:
  - observer: Courier
    task: Flag for fraud

soundness: true
