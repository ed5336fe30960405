"""The message, and the way out, for each reason why beliefs are missing or approximate."""

from functools import partial

from bayesgui.analysis.readings import Status
from bayesgui.inference.sampling.estimates import Unreliable
from bayesgui.model.errors import TooLarge
from bayesgui.ui.panels.requests import OnPage
from bayesgui.ui.state import editing
from bayesgui.ui.state.jobs import Stopped
from bayesgui.ui.state.session import Session
from bayesgui.ui.widgets.messages import Message, Offer

MOST_OFFERS = 3


def describe_problem(session: Session) -> Message | None:
    live, network = session.live, session.model.network
    problem, clash = live.reading.problem, live.reading.clash
    if problem is None:
        return None
    if live.reading.status == Status.APPROXIMATE or isinstance(problem, Unreliable):
        more = (
            "Draw more samples",
            partial(session.show_panel, "What-if", OnPage("Sampling", "guided")),
        )
        lead = "These beliefs are sampled, not exact. " * bool(live.reading.errors)
        return Message(f"{lead}{problem}", "warning", (more,))
    offers: list[Offer] = []
    if premature := getattr(problem, "node", None):
        clash = (premature,)
    step, order = getattr(problem, "step", live.step), getattr(problem, "arcs", ())
    if step != live.step:
        offers = [(f"Go to step {step + 1:,}", partial(live.set_step, step))]
    elif order:
        offers = [
            ("Add the arc" + "s" * (len(order) > 1), partial(editing.add_arcs, session, order))
        ]
    elif 0 < len(clash) <= MOST_OFFERS:
        offers = [
            (f"Retract {network[n].label}", partial(editing.retract, session, [n])) for n in clash
        ]
    elif clash:
        offers = [("Retract these", partial(editing.retract, session, list(clash)))]
    elif isinstance(problem, Stopped):
        offers = [("Try again", live.recompute)]
    elif isinstance(problem, TooLarge) and live.method == "enumeration":
        offers = [("Use the junction tree", partial(live.set_method, "exact"))]
    return Message(
        str(problem),
        "danger" if live.reading.status == Status.IMPOSSIBLE else "warning",
        tuple(offers),
    )
