import pytest

import bayesgui
from tests.networks import burglary


def test_draw_fill_observe_save_reopen_and_undo(user, new_user, tmp_path):
    places = {
        "Burglary": (200, 40),
        "Earthquake": (500, 40),
        "Alarm": (350, 170),
        "John": (200, 300),
        "Mary": (500, 300),
    }
    for name, place in places.items():
        user.add_node(name, *place)
    for parent, child in [
        ("Burglary", "Alarm"),
        ("Earthquake", "Alarm"),
        ("Alarm", "John"),
        ("Alarm", "Mary"),
    ]:
        user.add_arc(parent, child)
    user.fill_table("Burglary", "0.001\n")
    user.fill_table("Earthquake", "0.2%\n")
    user.fill_table("Alarm", ".95\n0,94\n29%\n1/1000\n")
    user.fill_table("John", "0.9\n0.05\n")
    user.fill_table("Mary", "0.7\n0.01\n")
    for node in burglary():
        assert user.network[node.name].table == pytest.approx(node.table, abs=1e-15)

    user.observe("John", "yes")
    user.observe("Mary", "yes")
    assert user.reads("Burglary", "yes") == "28.4%"
    assert user.window.status.result.text() == "P(evidence) = 0.208%"

    assert user.window.isWindowModified()
    user.answer(tmp_path / "alarm")
    user.keys("Ctrl+S")
    assert not user.window.isWindowModified()
    saved = user.model
    assert bayesgui.load(tmp_path / "alarm.bayesnet") == saved

    other = new_user()
    other.press("alarm.bayesnet")
    assert other.model == saved
    assert other.reads("Burglary", "yes") == "28.4%"

    user.activate()
    user.keys("Ctrl+Z")
    assert user.reads("Burglary", "yes") == "1.6%"
    user.keys(*["Ctrl+Z"] * (1 + 10 + 4))
    assert (len(user.network), user.network.arcs) == (5, ())
    user.keys(*["Ctrl+Z"] * 5)
    assert user.model == bayesgui.Model()
    user.keys(*["Ctrl+Shift+Z"] * 21)
    assert user.model == saved
    assert not user.window.isWindowModified()
