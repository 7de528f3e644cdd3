"""No run of moves, legal or not, breaks a limit of the game."""

from hypothesis import seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from rollbook import Refused, SeededDice
from rollbook.games.trek import SHEET, Approach, Approaches, Character, Key, Options, Secret, Skill, Spend
from rollbook.games.trek.character import Way

SKILLS = st.sampled_from(["Piloting", "Science"])
APPROACHES = st.sampled_from(Approach)
SEEDS = st.integers(0, 999)
BOUGHT = st.sampled_from([0, 0, 0, 1, 2])
PURCHASES = st.sampled_from([Spend.EXTRA_DIE, Spend.KEEP_MORE, Spend.KEEP_FEWER])
EDGES = {
    "spent the last point",
    "spent after the roll",
    "overflowed",
    "raised an approach to 5",
    "rerolled",
    "and you have",
    "stops at 5",
    "only an unused Secret",
    "second roll stands",
    "until the situation changes",
}


class Run(RuleBasedStateMachine):
    def __init__(self, happened):
        super().__init__()
        self.happened = happened
        self.secrets_left = 1
        self.rolled = set()

    @initialize(after=st.booleans(), points=st.integers(1, 3), stress=st.integers(0, 4))
    def start_near_the_limits(self, after, points, stress):
        self.options = Options(after)
        self.character = Character(
            points=points,
            stress=stress,
            approaches=Approaches(Way(1), Way(4, 60), Way(5, 60)),
            skills=(Skill("Piloting", 3, 7), Skill("Science", 2)),
            keys=(Key("Home"),),
            secrets=(Secret("Instinct", "Piloting"),),
        )

    def play(self, move, dice=0, **inputs):
        """Whether the move was allowed."""
        before = self.character
        try:
            self.character = after = SHEET.moves[move].rule(SeededDice(dice), before, **inputs)
        except Refused as reason:
            self.happened.update(edge for edge in EDGES if edge in str(reason))
            return False
        edges = {
            "spent the last point": before.points > after.points == 0,
            "spent after the roll": move == "spend-point",
            "overflowed": len(after.fallout) > len(before.fallout) and inputs.get("as_stress", True),
            "raised an approach to 5": before.approaches.mental.rating < after.approaches.mental.rating,
            "rerolled": move == "reroll",
        }
        self.happened.update(edge for edge, reached in edges.items() if reached)
        return True

    @rule(
        dice=SEEDS,
        skill=SKILLS,
        approach=APPROACHES,
        difficulty=st.integers(1, 14),
        bought=st.tuples(BOUGHT, BOUGHT, BOUGHT),
        rerolls=st.integers(0, 2),
    )
    def attempt(self, bought, rerolls, **inputs):
        purchases = dict(zip(("extra_dice", "keep_more", "keep_fewer"), bought, strict=True))
        if self.play("attempt", options=self.options, **inputs, **purchases):
            assert inputs["skill"] not in self.rolled
            self.rolled.add(inputs["skill"])
        for _ in range(rerolls):  # Left to chance, two in a row are too rare.
            self.reroll(inputs["dice"])

    @rule(dice=SEEDS, spend=PURCHASES)
    def spend(self, **inputs):
        if self.play("spend-point", **inputs):
            assert self.options.spend_after

    @rule(dice=SEEDS)
    def reroll(self, dice):
        if self.play("reroll", dice):
            assert (self.character.pending.skill, self.secrets_left) == ("Piloting", 1)
            self.secrets_left = 0

    @rule(with_stress=st.booleans())
    def settle(self, with_stress):
        if not (with_stress and self.play("take-stress", trouble="Shakes")):
            self.play("accept")

    @rule(critical=st.booleans(), as_stress=st.booleans(), trouble=st.sampled_from(["Burn", "Home", ""]))
    def take_hit(self, **inputs):
        self.play("take-hit", **inputs)

    @rule(move=st.sampled_from(["change-situation", "new-scene", "rest"]))
    def move_on(self, move):
        if self.play(move):
            self.rolled.clear()
            self.secrets_left = self.secrets_left if move == "change-situation" else 1

    @rule(dearly=st.booleans())
    def hit_key(self, dearly):
        self.play("hit-key", key="Home", dearly=dearly)

    @rule()
    def resolve(self):
        self.play("resolve-fallout", fallout="Burn")

    @rule(skill=SKILLS, approach=APPROACHES)
    def improve(self, skill, approach):
        self.play("raise-skill", skill=skill)
        self.play("raise-approach", approach=approach)

    @invariant()
    def within_the_limits(self):
        ways = [self.character.approaches.of(approach) for approach in Approach]
        assert self.character.points >= 0
        assert 0 <= self.character.stress <= 4
        assert all(1 <= way.rating <= 5 for way in ways)
        assert all(each.experience >= 0 for each in [*ways, *self.character.skills])


def test_no_run_of_moves_breaks_a_limit_and_the_runs_reach_each_one():
    happened = set()
    run_state_machine_as_test(
        seed(1)(lambda: Run(happened)),
        settings=settings(max_examples=250, stateful_step_count=40, deadline=None, database=None),
    )
    assert happened == EDGES
