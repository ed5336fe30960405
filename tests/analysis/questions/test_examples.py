import pytest

from bayesgui.analysis.questions.answers import ask
from bayesgui.formats.examples import locate
from bayesgui.formats.models import read_model


@pytest.mark.parametrize(
    ("example", "text", "expected"),
    [
        ("dice", "P(Total = 11)", 1 / 18),
        ("dice", "P(Total = 11 | Die1 = 6)", 1 / 6),
        ("dice", "P(Total >= 10 | Die1 = 6)", 1 / 2),
        ("dice", "P(Die1 + Die2 in {7, 11})", 8 / 36),
        ("dice", "P(double or Total >= 10)", 10 / 36),
        ("wumpus", "P(pit13 | breeze12, breeze21)", 0.310345),
        ("wumpus", "P(pit22 | breeze12, breeze21)", 0.862069),
    ],
)
def test_known_values(example, text, expected):
    model, _ = read_model(locate(example))
    assert ask(model.network, text).probability == pytest.approx(expected, abs=1e-6)
    assert all(node.definition.formula for node in model.network if node.parents)
