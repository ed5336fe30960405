"""The `bayesgui` command."""

import importlib
import io
import os
import sys
from collections.abc import Sequence

import click

from bayesgui.model.errors import Error, suggestion

COMMANDS = ("query", "sample", "timeline", "learn", "fit", "classify", "decide", "convert")
"""Each is the `command` of the module of its name, imported only when it is run."""


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        command: click.Command = importlib.import_module(f"bayesgui.cli.{cmd_name}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] in COMMANDS:
            return super().resolve_command(ctx, args)
        if len(args) > 1:
            raise Error(f"There is no command “{args[0]}”.{suggestion(args[0], COMMANDS)}")
        return "", edit, args


@click.command()
@click.argument("source", required=False)
def edit(source: str | None) -> None:
    from bayesgui.formats.examples import locate
    from bayesgui.ui.launch import launch

    launch(locate(source) if source else None)


@click.group(cls=Commands, invoke_without_command=True, subcommand_metavar="[FILE | COMMAND ...]")
@click.version_option(package_name="bayesgui")
@click.pass_context
def commands(context: click.Context) -> None:
    """Open the editor, on FILE if one is given, or run a command.

    Wherever a model is expected, the name of a bundled example works too, such as asia.
    """
    if context.invoked_subcommand is None:
        context.invoke(edit)


def main(arguments: Sequence[str] | None = None) -> int:
    # With every core busy, the threads of BLAS wait on each other and make a click slower.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(
            encoding="utf-8"
        )  # a redirected Windows console cannot hold the bars
    try:
        commands.main(arguments, prog_name="bayesgui", standalone_mode=False)
    except click.ClickException as error:
        error.show()
    except Error as error:
        click.echo(f"Error: {error}", err=True)
    except MemoryError:
        click.echo("Error: This machine does not have enough memory for that.", err=True)
    except click.Abort:
        return 130
    else:
        return 0
    return 1
