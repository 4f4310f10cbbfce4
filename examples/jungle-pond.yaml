# A small variant that is only data. Play it with: gridplay play jungle --board examples/jungle-pond.yaml
title: Pond
elephantTakesRat: true

board: |
  . t d t .
  . . t . .
  . . . . .
  % ~ ~ ~ %
  . . . . .
  . . T . .
  . T D T .
start: l3e/1c1d1/r3o/5/O3R/1D1C1/E3L w

terrains:
  mud: { symbol: "%", emoji: 🟤, description: An otter takes anyone stuck here. }

animals:
  otter: { letter: O, rank: 2, emoji: 🦦, swims: true }
  wolf: null
  leopard: null
  tiger: null

rules:
  - { forbid: entry, animal: lion, to: mud, message: The lion will not get its paws dirty. }
  - { allow: capture, animal: otter, to: mud }
