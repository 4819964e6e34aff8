# Nothing that a bidder does may depend on the ranking until the decision is published.
labels:
  high: [Score bid, Shortlist bid, Set bid aside]
  low: ['pool:Bidder']
  downgrade: [Publish decision]

soundness: true
