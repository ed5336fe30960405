from itertools import combinations

import pytest

from bayesgui.analysis.scenarios import compare, line_up
from bayesgui.inference.engine import Engine
from bayesgui.model.errors import UnknownName
from bayesgui.model.findings import Do
from bayesgui.model.network import Network
from bayesgui.model.snapshot import Model
from tests.networks import binary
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


def test_the_line_up_adds_only_what_is_not_saved():
    ill = {"xray": "yes"}
    assert list(line_up(Model(asia(), evidence=ill))) == ["No findings", "On the canvas"]
    assert list(line_up(Model(asia(), evidence=ill, scenarios={"A": ill, "B": {}}))) == ["A", "B"]
    taken = Model(asia(), scenarios={"No findings": ill})
    assert list(line_up(taken)) == ["No findings 2", "No findings"]


def test_the_largest_differences_come_first_and_findings_last():
    found = compare(Engine(asia()), {"Anyone": {}, "Ill": {"xray": "yes"}}).largest_first()
    names = [row.name for row in found.rows]
    assert names[:4] + names[-2:] == ["either", "either", "lung", "lung", "xray", "xray"]


def test_a_scenario_over_the_budget_leaves_the_others():
    causes = [binary(f"C{index}", 0.5) for index in range(40)]
    signs = [
        binary(f"{a.name} {b.name}", [[0.9, 0.5], [0.5, 0.1]], [a, b])
        for a, b in combinations(causes, 2)
    ]
    scenarios = {"All": {sign.name: "yes" for sign in signs}, "None": {}}
    found = compare(Engine(Network([*causes, *signs])), scenarios, ["C0"])
    assert found.sheet()[1] == pytest.approx(["C0", "yes", "too large", 0.5, None])
