goals: [PreventFraud]

ontology:
  kinds:
    Assessment: [Check, Reevaluate]
    Grant: [Approve]
    Payment: [Pay]

staff:
  people: [ann, bob, cho]
  tasks:
    Check: [ann, bob]
    Reevaluate: [bob]
    Approve: [bob, cho]
    Pay: [cho]
