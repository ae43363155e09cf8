from typing import Any

from celery.beat import Service

from tweetrate.base.commands import QuickCommand
from tweetrate.celery import Scheduler, app


class Command(QuickCommand):
    help = "Run Celery beat, which fires the periodic tasks. A second one does no harm."

    def handle(self, **options: Any) -> None:
        app.loader.import_default_modules()
        app.finalize()
        Service(app, max_interval=5, scheduler_cls=Scheduler).start()
