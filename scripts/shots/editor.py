from bayesgui.ui.widgets.theme import theme


def editor(user):
    user.window.resize(1440, 900)
    user.open("asia")
    user.observe("xray", "yes")
    user.observe("dysp", "yes")
    user.select("lung")


def dark(user):
    user.open("burglary")
    user.observe("JohnCalls", "yes")
    user.observe("MaryCalls", "yes")
    user.select("Alarm")
    theme.apply("dark")


SHOTS = {"editor": editor, "dark": dark}
