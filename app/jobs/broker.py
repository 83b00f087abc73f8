"""Celery on Redis: how the app wakes its workers.

A message says only that there is work; which job, the database decides. So a message that is
lost, late or delivered twice costs nothing, and Redis needs no persistence.
"""

from typing import Any

from utils.database import CONNECT_SECONDS, missing_extra
from utils.errors import SpecdeskError, Unavailable

QUEUE = "specdesk"
TASK = "specdesk.run_jobs"


class Broker:
    def __init__(self, url: str) -> None:
        try:
            import redis
            from celery import Celery
            from celery.exceptions import OperationalError
        except ImportError as error:
            raise missing_extra("Celery and Redis") from error
        timeouts: dict[str, Any] = {
            "socket_timeout": CONNECT_SECONDS,
            "socket_connect_timeout": CONNECT_SECONDS,
        }
        try:
            self._redis = redis.Redis.from_url(url, **timeouts)
        except ValueError:  # Its text may hold a part of the password.
            raise SpecdeskError(
                "SPECDESK_BROKER_URL cannot be parsed.",
                "Check its port, and percent-encode any / ? # or @ in its password.",
            ) from None
        if url.startswith("rediss:") and "ssl_cert_reqs" not in url:  # Celery would check nothing.
            url += f"{'&' if '?' in url else '?'}ssl_cert_reqs=required"
        self._failures = (redis.RedisError, OperationalError)
        self.celery = Celery("specdesk", broker=url, set_as_current=False)
        self.celery.conf.update(
            task_default_queue=QUEUE,
            task_ignore_result=True,
            task_publish_retry=False,
            # A busy worker must not sit on a message that would wake an idle one.
            task_acks_late=True,
            worker_prefetch_multiplier=1,
            worker_enable_remote_control=False,
            worker_cancel_long_running_tasks_on_connection_loss=False,
            broker_connection_retry_on_startup=True,
            broker_connection_max_retries=None,
            # Emulated, an acknowledgement is a write to Redis. When that fails in a restart, kombu
            # 5.7 never frees the message's place, and the worker stays deaf.
            broker_transport_options={**timeouts, "socket_keepalive": True, "ack_emulation": False},
        )

    def wake(self, workers: int) -> None:
        """See that so many messages are waiting. With 0, this only checks that Redis answers."""
        try:
            waiting: Any = self._redis.llen(QUEUE)
            for _ in range(workers - waiting):
                self.celery.send_task(TASK)
        except self._failures as error:
            raise Unavailable(
                f"Redis cannot be used: {error}",
                "Check that it is running, and check SPECDESK_BROKER_URL.",
            ) from error

    def close(self) -> None:
        self._redis.close()
        self.celery.close()
