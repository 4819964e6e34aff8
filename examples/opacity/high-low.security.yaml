# That nothing happens is not an observation. Low learns that High is busy only from a refusal that it can see, so the
# last check fails.
observers:
  Low:
    sees: [work]
  Low with refusals:
    sees: [work, denied]

opacity:
  - { name: Waiting tells nothing, observer: Low, secret: in_job1 or in_job2, kind: total }
  - { name: A refusal hides which job runs, observer: Low with refusals, secret: in_job1, kind: total }
  - { name: A refusal hides that High is busy, observer: Low with refusals, secret: in_job1 or in_job2, kind: total }
