# The dice of Kingdom Come: Deliverance II. A user's own file, for dice_file=, has the same form.
version: 1
about: >-
  The dice are those of Kingdom Come: Deliverance II. Their weights come from the game's files, as extracted by
  treyburn/farkle (commit 074f7939); the table of inara.cz has the same weights. For a disputed die, older tools give
  other values, probably from before a patch.
dice:
  aranka: {name: Aranka's die, weights: [6, 1, 6, 1, 6, 1]}
  balatro: {name: Balatro's die, weights: [1, 1, 1, 1, 1, 1], joker: true, disputed: true}
  cautious-cheater: {name: Cautious cheater's die, weights: [5, 3, 2, 3, 5, 3]}
  ci: {name: Ci die, weights: [3, 3, 3, 3, 3, 6], disputed: true}
  devils-head: {name: Devil's head die, weights: [1, 1, 1, 1, 1, 1], joker: true}
  misfortune: {name: Die of misfortune, weights: [1, 5, 5, 5, 5, 1]}
  even: {name: Even die, weights: [2, 8, 2, 8, 2, 8]}
  favourable: {name: Favourable die, weights: [6, 0, 1, 1, 6, 4]}
  fer: {name: Fer die, weights: [3, 3, 3, 3, 3, 6], disputed: true}
  greasy: {name: Greasy die, weights: [3, 2, 3, 2, 3, 4]}
  grimy: {name: Grimy die, weights: [1, 5, 1, 1, 7, 1]}
  grozavs-lucky: {name: Grozav's lucky die, weights: [1, 10, 1, 1, 1, 1]}
  heavenly-kingdom: {name: Heavenly Kingdom die, weights: [7, 2, 2, 2, 2, 4]}
  holy-trinity: {name: Holy Trinity die, weights: [4, 5, 7, 1, 1, 1], disputed: true}
  hugo: {name: Hugo's die, weights: [1, 1, 1, 1, 1, 1]}
  king: {name: King's die, weights: [4, 6, 7, 8, 4, 3]}
  lousy-gambler: {name: Lousy gambler's die, weights: [2, 3, 2, 3, 7, 3]}
  lu: {name: Lu die, weights: [3, 3, 3, 3, 3, 6], disputed: true}
  lucky: {name: Lucky die, weights: [6, 1, 2, 3, 4, 6]}
  mathematician: {name: Mathematician's die, weights: [4, 5, 6, 7, 1, 1]}
  molar: {name: Molar die, weights: [1, 1, 1, 1, 1, 1]}
  monk: {name: Monk's die, weights: [8, 8, 1, 1, 1, 1]}
  mother-of-pearl: {name: Mother-of-pearl die, weights: [3, 1, 1, 1, 3, 3]}
  odd: {name: Odd die, weights: [8, 2, 8, 2, 8, 2]}
  ordinary: {name: Ordinary die, weights: [1, 1, 1, 1, 1, 1]}
  painted: {name: Painted die, weights: [3, 1, 1, 1, 6, 3], disputed: true}
  painter-b: {name: Painter's die B, weights: [1, 3, 2, 2, 2, 1]}
  painter-g: {name: Painter's die G, weights: [1, 3, 2, 2, 2, 1]}
  painter-r: {name: Painter's die R, weights: [1, 3, 2, 2, 2, 1]}
  pie: {name: Pie die, weights: [6, 1, 3, 3, 0, 0]}
  premolar: {name: Premolar die, weights: [1, 1, 1, 1, 1, 1]}
  sad-greaser: {name: Sad Greaser's die, weights: [6, 6, 1, 1, 6, 3], disputed: true}
  saint-antiochus: {name: Saint Antiochus' die, weights: [3, 1, 6, 1, 1, 3], disputed: true}
  shrinking: {name: Shrinking die, weights: [2, 1, 1, 1, 1, 3]}
  st-stephen: {name: St. Stephen's die, weights: [1, 1, 1, 1, 1, 1]}
  strip: {name: Strip die, weights: [4, 2, 2, 2, 3, 3]}
  tengri: {name: Tengri's die, weights: [2, 1, 1, 1, 1, 1], joker: true, disputed: true}
  trinity: {name: Trinity die, weights: [2, 1, 4, 1, 2, 1], disputed: true}
  unbalanced: {name: Unbalanced die, weights: [3, 4, 1, 1, 2, 1]}
  unlucky: {name: Unlucky die, weights: [1, 3, 2, 2, 2, 1]}
  wagoner: {name: Wagoner's die, weights: [1, 5, 6, 2, 2, 2]}
  weighted: {name: Weighted die, weights: [10, 1, 1, 1, 1, 1]}
  wisdom-tooth: {name: Wisdom tooth die, weights: [1, 1, 1, 1, 1, 1]}
