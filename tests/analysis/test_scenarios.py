import pytest

from bayesgui.analysis.scenarios import compare
from bayesgui.inference.engine import Engine
from bayesgui.model.errors import UnknownName
from bayesgui.model.findings import Do
from tests.posteriors import asia

SCENARIOS = {
    "Absurd": {"lung": "yes", "either": "no"},
    "Anyone": {},
    "Stopped": {"smoke": Do("no")},
}


def test_differences_are_from_the_first_possible_scenario():
    comparison = compare(Engine(asia()), SCENARIOS, ["lung"])
    header, yes, _ = comparison.sheet()
    assert header == ["Node", "State", *SCENARIOS, "Absurd − Anyone", "Stopped − Anyone"]
    assert yes == pytest.approx(["lung", "yes", "impossible", 0.055, 0.01, None, -0.045])
    assert comparison.rows[0].texts == ("impossible", "5.5%", "1.0%")
    assert comparison.rows[0].spread == pytest.approx(0.045)
    assert "lung = yes and either = no" in comparison.outcomes[0].problem


def test_a_chosen_baseline():
    engine = Engine(asia())
    rows = {(r.name, r.state): r for r in compare(engine, SCENARIOS, baseline="Stopped").rows}
    assert rows["lung", "yes"].differences == pytest.approx((None, 0.045, 0))
    assert rows["tub", "yes"].differences == (None, 0, 0)
    assert compare(engine, SCENARIOS, baseline="Absurd").rows[0].differences == (None,) * 3
    with pytest.raises(UnknownName, match="Anyone"):
        compare(engine, SCENARIOS, baseline="anyone")


def test_no_scenarios():
    assert compare(Engine(asia()), {}).sheet() == [["Node", "State"]]
