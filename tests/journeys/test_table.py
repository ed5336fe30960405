import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from bayesgui.model.building import chance
from bayesgui.model.network import Network
from tests.networks import binary


@pytest.fixture
def user(user):
    user.open(Network([binary("A", 0.5), chance("B", "xyz", [[0.2, 0.2, 0.6]] * 2, ["A"])]))
    user.select("B")
    user.keys("Return")
    return user


def rows(user):
    return user.network["B"].table.tolist()


def line(user):
    return user.window.tabs.current().line.text()


def test_typing_along_a_row_rebalances_the_rest(user):
    user.type("0.5\t0.3\t")
    assert rows(user)[0] == [0.5, 0.3, 0.2]
    assert line(user) == "If A is yes, B is z with probability 20%."


def test_a_mistake_is_refused_in_place(user):
    before = user.model
    user.type("half\n")
    assert "“half” is not a number" in line(user)
    assert user.focused().text() == "half"
    user.keys("Escape")
    assert user.model is before


def test_counts_stay_a_draft_until_they_are_normalised(user):
    before = user.model
    user.type("6\t3\t1\t")
    assert user.model is before
    user.select("A")
    user.select("B")
    assert user.find("Table").sheet.text(0, 4) == "10"
    user.press("Normalise")
    assert rows(user)[0] == [0.6, 0.3, 0.1]


def test_a_draft_never_vanishes_unannounced(user):
    user.type("6\n")
    user.answer("Cancel")
    assert not user.window.close()
    user.press("+ Add state")
    assert "draft rows are gone" in user.message


def test_blocks_paste_from_a_spreadsheet_and_copy_back(user):
    QApplication.clipboard().setText("A\tx\ty\tz\r\nyes\t0,1\t0,2\t0,7\r\nno\t50%\t25%\t1/4\r\n")
    user.keys("Ctrl+V", "Ctrl+A", "Ctrl+C")
    assert QApplication.clipboard().text() == "0.1\t0.2\t0.7\n0.5\t0.25\t0.25"
    user.keys("Ctrl+D")
    assert rows(user) == [[0.1, 0.2, 0.7]] * 2
    user.press("Uniform")
    assert rows(user) == [[1 / 3] * 3] * 2


def test_states_are_added_renamed_reordered_and_removed(user):
    user.observe("B", "z")
    states = user.find("States")
    user.press("+ Add state")
    user.type("w\n")
    assert rows(user)[0] == [0.2, 0.2, 0.6, 0]
    user.click_row(states, 2)
    user.type("zed\n")
    grip = [QPoint(12, states.visualItemRect(states.item(i)).center().y()) for i in (2, 0)]
    user.drag(*grip, on=states.viewport())
    assert user.network["B"].states == ("zed", "x", "y", "w")
    assert user.model.evidence["B"].state == "zed"
    user.click_row(states, 1, x=-10)
    assert rows(user)[0] == pytest.approx([0.75, 0.25, 0])


def test_text_being_typed_goes_to_its_own_node_when_another_is_clicked(user):
    user.click(QPoint(5, 5), on=user.find("Notes").viewport())
    user.type("From a survey")
    user.select("A")
    assert (user.network["B"].comment, user.network["A"].comment) == ("From a survey", "")
