"""The `bandhop` command. Each subcommand imports only what it needs, so that answers start quickly."""

import atexit
import gc
import io
import sys


def main() -> None:
    gc.set_threshold(1_000_000)  # collecting in the middle of the imports is a tenth of a quick answer
    atexit.register(gc.freeze)  # and so is collecting every module on the way out
    from cyclopts import App

    from bot.cli import hosting, questions
    from similarity.errors import Refusal

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a console that cannot show a name still gets the rest
    app = App(
        name="bandhop",
        help="Similar bands, genres, taste matches and smooth playlists.",
        result_action="return_none",
    )
    for order, command in enumerate([*questions.COMMANDS, *hosting.COMMANDS]):
        app.command(command, sort_key=order)
    try:
        app(sys.argv[1:])
    except Refusal as refusal:
        sys.exit(str(refusal))
    except BrokenPipeError:
        sys.exit(0)
    except OSError as error:
        sys.exit(f"{error.filename or 'A file'} cannot be used: {error.strerror or error}.")
    except KeyboardInterrupt:
        sys.exit(130)
