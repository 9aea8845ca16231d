title: Song, Jones, Monfils & Niv (2022)
figures:
  - id: figure-2
    title: "Figure 2: which cause gets each trial"
    caption: >-
      Look at the shading of the timeline. Standard extinction and gradual reverse end with a
      dangerous cause and a safe one. Gradual extinction has a single cause, which becomes safe.
    scene:
      preset: spontaneous-recovery
      view: {stage: after_outcome}
  - id: figure-3a
    title: "Figure 3A: two causes against one"
    caption: >-
      Above zero, shocks and their absence are better explained as two causes. By the end of
      extinction, gradual extinction is below zero and gradual reverse is just above.
    scene:
      preset: spontaneous-recovery
      view: {response: log_ratio}
  - id: figure-3b-recovery
    title: "Figure 3B: the prior at each test (recovery)"
    caption: >-
      In the cause plot, read the first trial of each test. After a day the recent cause
      dominates. After a month all old causes are equally likely.
    scene:
      preset: spontaneous-recovery
      view: {stage: before_cue}
      explain: {group: Standard extinction, session: Test}
  - id: figure-3b-reinstatement
    title: "Figure 3B: the prior at test (reinstatement)"
    caption: >-
      The reminder shocks go to a dangerous cause. That makes it recent, and so likely again on
      the first test trial.
    scene:
      preset: reinstatement
      view: {stage: before_cue}
      explain: {group: Standard extinction, session: Test}
  - id: figure-4a
    title: "Figure 4A: spontaneous recovery"
    caption: >-
      Freezing jumps at the test a month later, except after gradual extinction.
    scene:
      preset: spontaneous-recovery
  - id: figure-4b
    title: "Figure 4B: reinstatement"
    caption: >-
      Two shocks with no tone bring freezing back the next day, least of all after gradual
      extinction.
    scene:
      preset: reinstatement
  - id: figure-5-recovery
    title: "Figure 5A, B: return of fear (recovery)"
    caption: >-
      Gradual extinction does best in the model and in rats. The model is too hopeful about both
      gradual groups, and it ranks standard extinction above gradual reverse, which these rats
      do not.
    scene:
      preset: spontaneous-recovery
      view: {panel: return}
  - id: figure-5-reinstatement
    title: "Figure 5C, D: return of fear (reinstatement)"
    caption: >-
      The model has the rats' order, but far smaller effects.
    scene:
      preset: reinstatement
      view: {panel: return}
  - id: figure-6
    title: "Figure 6: each assumption removed"
    caption: >-
      Without time (B) nothing recovers. With Bayesian learning (C) the two gradual groups
      become alike. Without MAP (D), or with slower learning (F), gradual reverse loses most of
      its relapse. Without perseveration (E) freezing is jagged.
    scene:
      preset: spontaneous-recovery
      view: {panel: assumptions}
  - id: figure-6c
    title: "Figure 6C: the equations and the code"
    caption: >-
      The paper's panel is the one on the right. Under either, Bayesian learning makes gradual
      extinction and gradual reverse alike at test.
    scene:
      preset: spontaneous-recovery
      settings: {learning: bayes}
      view: {panel: published}
  - id: figure-7a
    title: "Figure 7A: spaced against massed extinction"
    caption: >-
      Each short session ends before a second cause can take the lead, and the night then
      settles the matter. The paper lowers alpha to 0.05 for this.
    scene:
      preset: spaced-recovery
  - id: figure-7b
    title: "Figure 7B: occasional reinforcement"
    caption: >-
      Most ways of scattering five shocks over early extinction keep a single cause. The seed
      picks the 100 schedules.
    scene:
      preset: spontaneous-recovery
      view: {panel: random, shocks: 5, within: 15}
  - id: figure-7c
    title: "Figure 7C: a weak reminder"
    caption: >-
      A reminder too weak to count as a shock brings back little fear.
    scene:
      preset: weak-reminder
  - id: figure-7d
    title: "Figure 7D: tapered shocks"
    caption: >-
      As published, only the slow taper prevents relapse. By the paper's own equations, all
      three tapers do.
    scene:
      preset: taper-recovery
      view: {panel: published}
  - id: supplementary-1a
    title: "Supplementary Figure 1A: alpha"
    caption: >-
      A low alpha leaves gradual reverse with one cause. At 0.5 all three groups have two.
    scene:
      preset: spontaneous-recovery
      view: {panel: parameter, parameter: alpha, values: [0.1, 0.15, 0.2, 0.3, 0.5]}
  - id: supplementary-1b
    title: "Supplementary Figure 1B: k"
    caption: >-
      The faster old trials fade, the more readily extinction gets its own cause.
    scene:
      preset: spontaneous-recovery
      view: {panel: parameter, parameter: k, values: [0.05, 0.07, 0.1, 0.2, 0.5]}
  - id: supplementary-1c
    title: "Supplementary Figure 1C: b"
    caption: >-
      With b at 0, a month erases every old cause, and no fear returns.
    scene:
      preset: spontaneous-recovery
      view: {panel: parameter, parameter: b, values: [0, 0.05, 0.1, 0.15, 0.2]}
  - id: supplementary-1d
    title: "Supplementary Figure 1D: eta"
    caption: >-
      Faster learning from omitted shocks lets one cause keep up, so gradual reverse stays
      whole.
    scene:
      preset: spontaneous-recovery
      view: {panel: parameter, parameter: eta, values: [0.16, 0.18, 0.2, 0.22, 0.24]}
  - id: supplementary-1e
    title: "Supplementary Figure 1E: eta_shock"
    caption: >-
      Faster learning from shocks favours two causes.
    scene:
      preset: spontaneous-recovery
      view: {panel: parameter, parameter: eta_shock, values: [0.36, 0.38, 0.4, 0.42, 0.44]}
  - id: supplementary-1f
    title: "Supplementary Figure 1F: v0_cue"
    caption: >-
      If new causes seldom bring a tone, all trials stay with the cause that does.
    scene:
      preset: spontaneous-recovery
      view: {panel: parameter, parameter: v0_cue, values: [0.1, 0.4, 0.5, 0.6, 0.7]}
  - id: supplementary-1g
    title: "Supplementary Figure 1G: v0_shock"
    caption: >-
      The paper shows one cause for gradual reverse at 0.1. Computed exactly, two causes still
      lead, by 0.037: the paper's result there is sampling noise.
    scene:
      preset: spontaneous-recovery
      view: {panel: parameter, parameter: v0_shock, values: [0, 0.02, 0.05, 0.08, 0.1]}
  - id: supplementary-1h
    title: "Supplementary Figure 1H: p0"
    caption: >-
      The baseline lifts the curves and leaves the causes alone.
    scene:
      preset: spontaneous-recovery
      view: {panel: parameter, parameter: p0, values: [0, 0.1, 0.2, 0.3, 0.4]}
  - id: supplementary-1i
    title: "Supplementary Figure 1I: perseveration"
    caption: >-
      Perseveration smooths the curves and leaves the causes alone.
    scene:
      preset: spontaneous-recovery
      view: {panel: parameter, parameter: perseveration, values: [0.5, 0.6, 0.7, 0.8, 0.9]}
  - id: supplementary-3-recovery
    title: "Supplementary Figure 3: model and rats (recovery)"
    caption: >-
      The settings were chosen for the order of the groups, and miss the rats' levels. Freezing
      before the first test tone is left out, since the model makes no prediction for it.
    scene:
      preset: spontaneous-recovery
      view: {panel: animals}
  - id: supplementary-3-reinstatement
    title: "Supplementary Figure 3: model and rats (reinstatement)"
    caption: >-
      The settings were chosen for the order of the groups, and miss the rats' levels. Freezing
      before the first test tone is left out, since the model makes no prediction for it.
    scene:
      preset: reinstatement
      view: {panel: animals}
  - id: same-day
    title: "An untested prediction: no night before the test"
    caption: >-
      With no break after extinction, the near tie in gradual reverse is never settled. The first
      test tone predicts less shock, and freezing over the test is a little lower.
    scene:
      preset: same-day-reinstatement
      view: {response: p_shock}
  - id: extinction-burst
    title: "The extinction burst"
    caption: >-
      Perseveration holds freezing back during conditioning. A night releases it, so extinction
      opens above where conditioning ended.
    scene:
      preset: extinction-burst
