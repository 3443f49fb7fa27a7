# Materials that take time, decay and form a chain, and a game's own kinds in the built-in ones' parts.
version: 2
materials:
  - { name: wood,  vertical-loss: 0.125, horizontal-loss: 0.2, min-stability: 0.1, build-ticks: 50, decay: 40, upgrades: brick }
  - { name: brick, toughness: 3, vertical-loss: 0.05, horizontal-loss: 0.3, min-stability: 0.2, decay: 5, upgrades: [lead],
      weight: 1800, down-strength: 120000, side-strength: 9000, hang-strength: 0 }
  - { name: lead,  toughness: 4, vertical-loss: 0.05, horizontal-loss: 0.3, min-stability: 0.2, weight: 11000 }
pieces:
  - { kind: cube,  plays: block, cells: [{ fill: 1 }] }
  - { kind: plank, plays: tile, hp: 50, cells: [{ fill: 0.5 }] }
  - { kind: panel, plays: narrow-wall, hp: 150, cells: [{ z: [0, 2], walls: north }] }
  - { kind: sill,  plays: parapet, hp: 50, cells: [{ walls: west }] }
