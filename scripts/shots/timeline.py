def timeline(user):
    user.window.resize(1440, 900)
    user.open("casino")
    user.panel("Timeline", "Sequence")
    user.press("Simulate")
    user.session.live.set_step(140)


def chain(user):
    user.window.resize(1440, 900)
    user.open("gamblers-ruin")
    page = user.panel("Timeline", "Chain")
    user.click(page.tabs.tabRect(2).center(), on=page.tabs)


SHOTS = {"timeline": timeline, "chain": chain}
