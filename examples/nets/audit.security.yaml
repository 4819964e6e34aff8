# The claimant must not learn that the claim is under audit.
labels:
  high: [Open audit]
  low: [File claim, Ask for receipts]
