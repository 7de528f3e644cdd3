"""The words that are known to leave a roll as it is. Any other word after dice may change it."""

import re

from rollbook.core.language import wordings

_PHRASES = r"(?i)\b(?:hit points?|to hit|saving throws?|(?:attack|damage) rolls?|(?:roll )?for initiative)\b"
"""Each is harmless whole, though one of its words alone may not be."""


def changes_a_roll(word: str) -> bool:
    """Whether a word is known to say what to do with the dice."""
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


def _is_thing(word: str) -> bool:
    """Whether a word is known to name or describe what a roll counts."""
    return word in wordings(
        "of|point|piece|coin|credit|gem|jewel|platinum|electrum|iron|steel|dollar|crown|"
        "shilling|pence|pip|inch|yard|mile|league|meter|metre|kilometer|kilometre|hex|pound|"
        "ounce|ton|gallon|litre|liter|seconds|hr|night|watch|season|level|charge|dose|use|slot|"
        "wound|injury|injuries|item|treasure|loot|supply|supplies|ration|torch|arrow|bolt|bullet|"
        "potion|scroll|spell|book|map|key|trap|room|door|stone|rock|bone|egg|herb|tree|ship|"
        "boat|wagon|cart|barrel|crate|bag|sack|bottle|flask|vial|candle|clue|rumour|rumor|"
        "creature|monster|beast|animal|enemy|enemies|foe|minion|humanoid|human|elf|elves|dwarf|"
        "dwarves|halfling|gnome|goblin|hobgoblin|bugbear|kobold|orc|gnoll|ogre|troll|giant|"
        "dragon|demon|devil|imp|elemental|golem|skeleton|zombie|ghoul|ghost|wight|wraith|shadow|"
        "spirit|vampire|mummy|mummies|harpy|harpies|stirge|ooze|mutant|alien|robot|drone|bandit|"
        "brigand|pirate|raider|thug|thief|thieves|cultist|acolyte|priest|monk|pilgrim|mage|"
        "wizard|witch|knight|guard|soldier|warrior|archer|scout|hunter|rider|mercenary|"
        "mercenaries|merchant|trader|traveler|traveller|villager|peasant|commoner|noble|sailor|"
        "nomad|refugee|prisoner|hireling|adventurer|wolf|wolves|dog|hound|cat|rat|bat|bear|boar|"
        "lion|horse|mule|goat|cow|cattle|bird|crow|hawk|spider|snake|lizard|frog|toad|beetle|"
        "ant|bee|wasp|centipede|scorpion|crab|shark|worm|melee|ranged|weapon|sneak|smite|mace|"
        "hammer|staff|crossbow|longsword|shortsword|greatsword|longbow|shortbow|pistol|rifle|fist|"
        "tail|magic|magical|physical|mental|psionic|arcane|holy|energy|electric|electricity|sonic|"
        "ice|frost|heat|radiation|falling|blunt|crushing|cutting|stun|health|stamina|temporary|"
        "temp|hungry|angry|dire|young|old|armed|mounted|black|white|grey|gray|red|green|blue|"
        "brown|cave|dégât|schaden|daño|dano|danni"
    )


def unknown_words(text: str) -> list[str]:
    """Those that may change a roll: none in "fire damage" or "hungry wolves", but both in "rounded up"."""

    def is_known(word: str) -> bool:
        stems = (word, word.removesuffix("s"), word.removesuffix("es"))
        return any(is_measure(stem) or _is_thing(stem) for stem in stems)

    words = re.findall(r"[^\W\d_]+", re.sub(_PHRASES, " ", text))
    return [word for word in words if not is_known(word.lower())]
