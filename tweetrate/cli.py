"""The `tweetrate` command. It imports late, so that help and the simulator need no Django."""

import os
import sys
from importlib import import_module

HELP = """\
usage: tweetrate COMMAND [options]

Run a server
  serve          migrate, then run the web server, the workers and beat (--demo: made-up data)
  web            the web server alone
  worker         one Celery worker alone
  beat           the scheduler alone

Look after it
  token          print a new API token for a member
  link           print a one-time link: staff set-up, invitation or password reset
  import_votes   load a ratings file
  export_votes   write every vote as a table that `simulate` reads
  learn          fit a ranking model now, and not at the daily time
  rebuild        remake the neighbourhoods and lists from the votes
  backup         write the whole database to a file
  restore        load such a file

Experiment, with no database
  simulate       replay a ratings file and compare models
  reproduce      make the thesis's figures and tables from a ratings file
  generate       write a made-up community as files that `simulate` reads

`tweetrate COMMAND --help` gives the options. Django's commands (check, migrate, shell) work too.
"""


def main() -> None:
    command = sys.argv[1] if len(sys.argv) > 1 else "--help"
    if command in ("-h", "--help"):
        print(HELP, end="")
    elif command in ("--version", "version"):
        from importlib.metadata import version

        print(version("tweetrate"))
    elif command in ("simulate", "reproduce", "generate"):
        from recommender.simulator import cli

        sys.exit(cli.main(sys.argv[1:]))
    else:
        _manage(command)


def child_main() -> None:
    """The command, when `serve` or a worker has started it."""
    from tweetrate.base.processes import parent_watch

    parent_watch()
    main()


def _manage(command: str) -> None:
    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import CommandError, execute_from_command_line

    os.environ["DJANGO_SETTINGS_MODULE"] = "tweetrate.settings"
    if command == "serve" and "--demo" in sys.argv:
        # The settings choose the data folder, and are read before the options.
        os.environ["TWEETRATE_DEMO"] = "on"
    try:
        import_module("tweetrate.settings")
        if command in ("serve", "web"):
            import_module(f"tweetrate.operations.{command}").main(sys.argv[2:])
        else:
            with import_module("tweetrate.base.processes").loading():
                django.setup()
            execute_from_command_line(["tweetrate", *sys.argv[1:]])
    except (ImproperlyConfigured, CommandError) as error:
        sys.exit(f"tweetrate: {error}")
