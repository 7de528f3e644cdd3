"""Three of the games in PRISM's language, for the model checker Storm. It is used if `stormpy` is installed."""

from pathlib import Path
from tempfile import TemporaryDirectory

FACES = " + ".join(f"1/6 : (total' = total + {face})" for face in range(2, 7))
STAKES = "\n".join(
    f"[] coins >= {n} & coins + {n} <= 20 -> 9/19 : (coins' = coins + {n}) + 10/19 : (coins' = coins - {n});"
    for n in range(1, 11)
)
MODELS = {
    "pig-turn": (
        f"""total : [0..106]; over : bool;
        [] !over & total < 100 -> 1/6 : (over' = true) + {FACES};
        [hold] !over -> (over' = true);
        endmodule rewards [hold] true : total; endrewards""",
        "Rmax=? [F over]",
        0,
    ),
    "red-and-black": (  # Storm takes no rewards below 0, so each stop pays 26 more.
        """red : [0..26] init 26; black : [0..26] init 26; over : bool;
        [] !over & red + black > 0 -> red / (red + black) : (red' = max(0, red - 1)) + black / (red + black) : (black' = max(0, black - 1));
        [stop] !over -> (over' = true);
        endmodule rewards [stop] true : 26 + black - red; endrewards""",
        "Rmax=? [F over]",
        26,
    ),
    "gambler": (f"coins : [0..20] init 7;\n{STAKES}\nendmodule", "Pmax=? [F coins = 20]", 0),
}


def solve(name):
    import stormpy

    text, question, extra = MODELS[name]
    with TemporaryDirectory() as folder:
        (path := Path(folder) / "game.prism").write_text(f"mdp module game {text}")
        program = stormpy.parse_prism_program(str(path))
    questions = stormpy.parse_properties(question, program)
    model = stormpy.build_model(program, questions)
    return stormpy.model_checking(model, questions[0]).get_value(model.initial_states[0]) - extra
