format: 1
name: Reinstatement on the same day
description: >-
  Gradual reverse, with extinction, reminder and test either a day apart or an hour apart.
source: >-
  A prediction of Song, Jones, Monfils & Niv (2022), section 4.1. The gap of an hour is a choice
  made here.
groups:
  - name: A day apart
    sessions:
      - {name: Conditioning, trials: 3A+, iti: [180s, 220s]}
      - {name: Extinction, after: 24h, trials: A+ 4A- A+ 3A- A+ 2A- A+ A- A+ 9A-}
      - {name: Reminder, after: 24h, trials: 2+}
      - {name: Test, after: 24h, trials: 4A-}
  - name: Same day
    sessions:
      - {name: Conditioning, trials: 3A+, iti: [180s, 220s]}
      - {name: Extinction, after: 24h, trials: A+ 4A- A+ 3A- A+ 2A- A+ A- A+ 9A-}
      - {name: Reminder, after: 1h, trials: 2+}
      - {name: Test, after: 1h, trials: 4A-}
topic: Timing
finding: >-
  This is untested. The paper predicts less freezing at the test if no night comes between
  extinction and the test to settle the animal on two causes.
account: >-
  On the same day the near tie between one cause and two is never settled, so the first test tone
  predicts less shock, and the model freezes less over the test. The gap is small, and has closed by
  the last tone, since the prediction then falls more slowly.
return_of_fear:
  test: {session: Test}
  baseline: {session: Extinction, trials: last 4}
expect:
  - claim: Freezing at the test is predicted to be lower when all is done on one day.
    higher: {group: A day apart, session: Test}
    lower: {group: Same day, session: Test}
