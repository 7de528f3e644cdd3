# ruff: noqa: RUF001
"""The words by which a table is recognised, in the languages that rulebooks are most often written in.

They are known whatever the book's language is set to. Its catalogue may add more.
"""

import re
from functools import cache

from rollbook.core import language
from rollbook.core.language import wordings

# English, French, German, Spanish, Portuguese, Italian, Dutch, Polish, Swedish, Russian and Japanese.
_KNOWN = {
    "less": (
        "{n} ?-|<= ?{n}|≤ ?{n}|{n} (?:or|and|&) (?:less|lower|fewer|below|under|worse)|up to {n}",
        "{n} (?:ou|et) (?:moins|-)|jusqu.à {n}|{n} (?:oder|und) (?:weniger|niedriger|darunter)",
        "bis(?: zu)? {n}|{n} ou? menos?|hasta {n}|até {n}|fino a {n}|{n} of (?:minder|lager)",
        "{n} (?:lub|i) mniej|{n} eller (?:mindre|lägre)|{n} (?:или|и) (?:меньше|менее|ниже)",
        "{n} ?以下|[~〜] ?{n}",
    ),
    "more": (
        r"{n} ?\+|>= ?{n}|≥ ?{n}|{n} (?:or|and|&) (?:more|higher|above|over|up|greater|better)",
        r"{n} (?:ou|et) (?:plus|\+)|{n} (?:oder|und) (?:mehr|höher|darüber)|ab {n}",
        "{n} ou? (?:más|mais|più)|{n} of (?:meer|hoger)|{n} (?:lub|i) więcej|{n} eller (?:mer|högre)",
        "{n} (?:или|и) (?:больше|более|выше)|{n} ?以上|{n} ?[~〜]",
    ),
    "between": (
        r"{n} ?(?:-|\.\.\.?|[~〜]) ?{n}",
        "(?:from |de |von |da )?{n} (?:to|through|à|bis|até|tot|do|till|до) {n}",
    ),
    "or": ("or|ou|oder|o|of|lub|eller|или",),
    "roll": (
        r"roll(?:s|ed|ing)?|throw|random\w*|^die$|(?:a|the|one) die|die (?:roll|result)|(?<!hit )dice",
        r"oracle|jets?|lance[rz]?|tire[rz]?|tirage|aléato\w+|hasard",
        r"w[uiü]rf\w*|zufall\w*|tir[ao](?:das?|re?)?|lanci[ao]|lanzar?|dad[oi]s?|rola(?:r|gem)?",
        r"worp|gooi|rzu[tć]\w*|slag|slå",
        r"брос\w+|出目|ダイス|🎲",
    ),
    "neutral": (
        "(?:the )?(?:results?|total|sum|value|ref|chance)|d|%|résultats?|dés?|ergebnis|summe",
        "resultado|risultato|wynik|результат",
    ),
    "numbering": (r"range|#|no?\.?|nr\.?|n ?[°o]|num\.?|number|numéro|nummer",),
    "ladder": (
        "levels?|lvl?|ranks?|tiers?|xp|experience|advancement|progression|prices?|costs?|steps?|phases?",
        "rounds?|turns?|days?|months?|hours?|years?|scores?|order|sequence|chapters?|pages?|hit dice|hd|hp",
        "niveaux?|rangs?|prix|coûts?|étapes?|stufen?|grade?|preise?|kosten|schritte?|runden?",
        "nivel(?:es)?|livell[oi]|pre[cz]+i?os?|poziom|уровень",
        "seiten?|kapitel|chapitres?|p[aá]ginas?|strona|sida|страница",
    ),
    "reference": (
        "modifiers?|bonus|penalty|chance|odds|probability|modificateur|malus|modifikator",
        "key|legend|contents|index|clock|track|inventory|sommaire|inhalt",
    ),
    "weight": ("weights?|weighting|frequency|poids|fréquence|gewicht(?:ung)?|häufigkeit|peso|waga|vikt|вес",),
    "chance": (
        r"(?:% )?(?:chances?|odds|probability|percent(?:age)?)(?: \(?%\)?)?|%",
        "probabilit[eéà]|wahrscheinlichkeit|probabilidade?|kans|szansa|chans|шанс",
    ),
    "alone": (r"each|every|separate\w*|independent\w*|chaque|chacune?|jede\w?|einzeln|cada|ogni",),
    "picking": (
        r"(?:high|low)e(?:r|st)|best|better|worst|worse|middle|(?:dis)?advantage|keep|drop|discard",
        r"plus (?:bas|haut|petit|grand)e?|meilleure?|pire|(?:des)?avantage|(?:niedrig|h[oö]c?h)(?:st|er)\w*",
    ),
    "twice": (r"twice|two|(?:dis)?advantage|deux|(?:des)?avantage|zweimal|zwei",),
    "target": ("needed|required|target|to hit|requis|nécessaire|benötigt",),
    "table": ("tables?|chart|below|following|tableau|tabelle|tabla|tabella|tabela",),
    "looked up": (r"look(?:s|ed)? up|based on|according to|depend\w+ on|selon|en fonction|je nach|según",),
    "each column": (
        "(?:each|every|per|both) columns?|columns? separately|(?:chaque|par) colonne",
        "(?:jeder?|pro|je) spalte|(?:cada|por) colum?na|(?:ogni|per) colonna",
    ),
}


def _unaccented(text: str) -> str:
    import unicodedata  # A roll in English never needs it.

    letters = unicodedata.normalize("NFKD", text)
    return "".join(each for each in letters if unicodedata.category(each) not in ("Mn", "Cf"))


def folded(text: str) -> str:
    """In lower case, with no accents, and with one kind of dash and of space."""
    plain = text if text.isascii() else re.sub("[\u2010-\u2015−]", "-", _unaccented(text))
    return " ".join(plain.lower().split())


def _of_the_book() -> dict[str, list[str]]:
    return {
        "less": wordings("{n} or less"),
        "more": wordings("{n} or more"),
        "between": wordings("{low} to {high}"),
        "roll": wordings("roll"),
        "each column": wordings("each column"),
    }


@cache
def _patterns(sense: str, _language: str | None) -> tuple[re.Pattern[str], re.Pattern[str]]:
    added = [re.sub(r"\\\{\w+\\\}", "{n}", re.escape(folded(each))) for each in _of_the_book().get(sense, ())]
    pattern = _unaccented("|".join([*_KNOWN[sense], *added])).replace("{n}", r"([-+]?\d{1,12})")
    return re.compile(pattern), re.compile(rf"(?<!\w)(?:{pattern})(?!\w)")


def means(sense: str, text: str) -> re.Match[str] | None:
    """Whether all of this folded text has that sense."""
    return _patterns(sense, language.chosen().get("code"))[0].fullmatch(text)


def mentions(sense: str, text: str) -> bool:
    """Whether any of these words has that sense."""
    return bool(_patterns(sense, language.chosen().get("code"))[1].search(folded(text)))
