"""A small French book that has every widget. Each name in it is French, so any English on show is ours."""

RULES = '''\
from dataclasses import dataclass, replace
from typing import Annotated

from rollbook import Among, Between, Dice, Move, Notation, Ranked, Sheet, Shown, data, rule


class Issue(Ranked):
    ECHEC = "échec"
    REUSSITE = "réussite"


@dataclass(frozen=True)
class Coup:
    issue: Issue
    dégâts: float
    brutal: bool


@dataclass(frozen=True)
class Bête:
    nom: str
    vigueur: int
    poids: float
    morsure: Notation
    vole: bool


BÊTES = data("bêtes.csv", Bête)


@rule
def frappe(dice: Dice, talent: Annotated[int, Between(0, 4)] = 1, aidé: bool = False) -> Coup:
    """Lancez un d8, et ajoutez le talent."""
    somme = dice.roll(1 + aidé, 8).highest() + talent
    return Coup(Issue.REUSSITE if somme >= 5 else Issue.ECHEC, somme / 2, somme >= 9)


@rule
def tri(dice: Dice, bête: Bête = BÊTES[0]) -> int:
    return bête.morsure(dice) + dice.roll(2, 6, explode=6).total()


@dataclass(frozen=True)
class Art:
    nom: str = "Escalade"
    niveau: Annotated[int, Between(1, 6)] = 2


@dataclass(frozen=True)
class Héros:
    name: Annotated[str, "Nom"] = "Aliénor"
    plaies: Annotated[int, Between(0, 3), Shown.AS_BOXES] = 0
    altier: bool = False
    arts: tuple[Art, ...] = (Art(),)


@rule
def oser(dice: Dice, héros: Héros, art: Annotated[str, Among("arts")]) -> Héros:
    return replace(héros, plaies=min(3, héros.plaies + (dice.roll(2, 6).highest() < 5)))


FICHE = Sheet("héros", Héros, [Move(oser)])
'''
BEASTS = "Nom;Vigueur;Poids;Morsure;Vole\nLoup;6;40,5;1d6;non\nAigle;2;4,25;1d4;oui\n"
PAGE = """\
# Agir

Un novice réussit [[chance frappe talent=0: issue >= réussite]] de ses coups, inflige [[mean frappe: dégâts]], et un
loup pèse [[value bêtes.Loup.poids]]. Une chute fait [[roll 2d6+1]]. Foule : [[chance 1000d100: result > 51000]].

```roller
rule: frappe
show: [talent]
chance: dégâts >= 2,5
```

```odds
rule: frappe
rows: {talent: 0..2}
columns: {aidé: [non, oui]}
chance: brutal = oui
chart: lines
```

```odds
rule: frappe
rows: {talent: 0..1}
of: issue
```

```odds
rule: 3d6!
```

```claim
says: Un débutant réussit cinq coups sur huit.
rule: frappe
chance: issue = réussite
equals: 62,5 %
```

```comparison
sliders: {talent: 0..4}
charts:
  - {rule: frappe, rows: {aidé: all}, mean: dégâts}
```

```worked-example
rule: frappe
with: {aidé: oui}
dice: 2 7
```

## Météo

| 2d6 | Ciel | Marche |
| --- | --- | --- |
| 4 ou moins | Orage | Aucune |
| 5 à 9 | Brume | Lente |
| 10 ou plus | Soleil | Rapide |

## Bêtes

```entries
from: bêtes.csv
```

```entries
from: bêtes.csv
as: blocks
```

```roller
rule: tri
```

## Héros

```sheet
sheet: héros
```

```dice-calculator
dice: [4d6kh3, 2d8]
```

```roll-log
```
"""
