"""What comes with dice when they are pasted: a chat command, a comment, a unit or a kind of damage.

All of it is blanked out, character for character, so that a position is the same before and after.
"""

import re

from rollbook.core.language import wordings

_PLAIN = str.maketrans("−–—×·÷＋（）", "---**/+()")  # noqa: RUF001
_WORD = r"[^\W\d_]+(?:[-'’][^\W\d_]+)*"
_WORDS = rf"{_WORD}(?:[.,]? +{_WORD})*+"
_WRAPPINGS = (
    r"()(\.)$",
    r"^([`*_]+).*?(\1) *$",
    r"^ *(\[\[).*(\]\](?:\{[^{}]*\})?) *$",
    r"^ *([/!.][a-z]+|roll|output)() ",
    r'()(#(?![^[]*\]).*|\bnamed +".*)',
)
"""From the outside in. The two groups of each are what comes before the dice, and what comes after."""

_TITLE = rf"^ *{_WORDS} *:"
_LABEL = rf"(?<=[\d)\]}}%!fhl]) +(?:{_WORDS}\.?|\({_WORDS}\))(?: +\({_WORDS}\))?(?= *(?:$|[-+*,)}}]|x *\d))"
_MARKS = r"[dw]f?|p[hl]|s[ad]?|[efltx]|xo|c[sf]|(?:k[hl]?|d[hl]|ro?)+"
_DICE_TALK = re.compile(
    r"(?i)(?:re-?)?(?:roll|throw)(?:s|ed|ing)|(?:re-?roll|explo[ds]|implod|compound|penetrat|(?:dis)?adva|multipl"
    r"|divi[ds]|subtract|averag|maxim|minim|success|fail|doubl|tripl|quadrupl|halv|discard|ignor|remov)\w*"
    r"|(?:high|low|top|bottom|mid|middle|median|mean|big|bigg|small|large|great|least|most|worse|better|up|down"
    r"|over|under|above|below|rounded|rounding|kept|keep|drop|dropped|take|pick|count|counting|add|added|sum"
    r"|ace|acing|wild|open|burst|boon|bane|edge|raise|hit|miss|match|pair|set|run|crit|fumble|botch|again|each"
    r"|per|but|except|unless|versus|vs|odd|even|only|no|not|without|bonus|penalty|penaltie|mod|modifier|digit"
    r"|cascade|unique|duplicate|repeat|chain|bump|flip|swap|spread|straight|triplet|twin|shift|result|value"
    r"|die|dice|face|thrice|quarter|third|square|cube|cubed|cap|capped|score|percent|zero|one|two|three|four"
    r"|five|six|seven|eight|nine|ten|twelve|twentie|dozen|hundred|thousand|million)(?:e?s|e?r|e?st)?"
)
"""The words in which English speaks of dice, with their endings."""


def changes_a_roll(word: str) -> bool:
    """Whether a word may say what to do with the dice, so that to pass over it would give wrong odds."""
    telling = wordings(
        "advantage|disadvantage|adv|dis|keep|keeping|drop|dropping|discard|reroll|rerolling|re-roll|explode|"
        "explodes|exploding|open-ended|highest|lowest|higher|lower|best|worst|min|max|minimum|maximum|"
        "maximized|plus|minus|less|times|divided|half|halved|double|doubled|twice|triple|tripled|squared|"
        "crit|critical|dozen|hundred|thousand|million|successes"
    )
    return word.lower() in telling


def is_measure(word: str) -> bool:
    """Whether a word is known to say what a roll measures: a unit, a kind of harm or a score."""
    return word.lower() in wordings(
        "damage|dmg|harm|healing|hp|xp|stress|sanity|san|fatigue|luck|mana|armor|armour|morale|initiative|attack|"
        "save|check|test|str|dex|con|int|wis|wil|cha|strength|dexterity|constitution|intelligence|wisdom|charisma|"
        "perception|stealth|acid|bludgeoning|cold|fire|force|lightning|necrotic|piercing|poison|psychic|radiant|"
        "slashing|thunder|blast|bite|claw|sting|gore|slam|sword|dagger|axe|spear|bow|club|gold|silver|copper|gp|"
        "sp|cp|ep|pp|cr|ft|feet|foot|m|km|cm|yd|lb|kg|round|turn|minute|hour|day|week|month|year|men|women|people|"
        "children|folk|sheep|deer|fish|mice|oxen|undead"
    )


def _is_label(words: list[str]) -> bool:
    """After dice, words must end by naming what is measured or counted, as "fire damage" and "wolves" do."""
    parts = re.findall(r"[^\W\d_]+", re.sub(r"(?i)\bhit points?\b", "hp", " ".join(words)))
    is_plural = re.fullmatch(r"\w{2,}[^\Wisu]s", parts[-1], re.IGNORECASE)
    return bool(is_plural or is_measure(parts[-1])) and not any(map(_DICE_TALK.fullmatch, parts))


def bare(text: str) -> tuple[str, list[str]]:
    """The notation alone, in ASCII signs, and the labels that stood outside brackets."""
    labels: list[str] = []

    def blank_label(found: re.Match[str]) -> str:
        words = re.findall(_WORD, found[0])
        is_bracketed = plain.count("[", 0, found.start()) > plain.count("]", 0, found.start())
        if is_bracketed or re.fullmatch(_MARKS, words[0], re.IGNORECASE) or any(map(changes_a_roll, words)):
            return found[0]
        if not found[0].endswith(":") and not _is_label(words):
            return found[0]
        labels.append(found[0].strip(" :"))
        return " " * len(found[0])

    plain = re.sub(r"\s", " ", text).translate(_PLAIN)
    plain = re.sub(r"(?i)(?<= )(?:(plus)|minus)(?= +d?\d)", lambda m: "+   " if m[1] else "-    ", plain)
    for pattern in _WRAPPINGS:
        if found := re.search(pattern, plain, re.IGNORECASE):
            for start, end in (found.span(1), found.span(2)):
                plain = plain[:start] + " " * (end - start) + plain[end:]
    for pattern in (_TITLE, _LABEL):
        plain = re.sub(pattern, blank_label, plain, flags=re.IGNORECASE)
    return plain, [label for label in labels if label.lower() != "dice"]
