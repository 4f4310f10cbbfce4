# A short board for young players: gridplay play ladders --board examples/ladders-garden.yaml
cells: 49
overshoot: pass
six: again
ladders:
  4: 18
  12: 27
  23: 37
  32: 45
snakes:
  20: 8
  34: 15
  41: 29
  47: 25
players: [Red, Blue, Green]
