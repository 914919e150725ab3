"""The optional limit on graded submissions in any 24 hours.

It counts from the metadata's times and never from the clock, so a later regrade decides the same way.
Gradescope passes on only the latest results, so they carry the list of the submissions that did not count.
"""

from datetime import datetime, timedelta
from typing import Any

from pydantic import AwareDatetime, BaseModel

DAY = timedelta(hours=24)
NOTICE_END = "<hr>"


class Earlier(BaseModel):
    """One earlier submission."""

    submission_time: AwareDatetime
    autograder_error: bool | None = False
    results: dict[str, Any] | None = None


class Metadata(BaseModel):
    """The part of submission_metadata.json that matters here."""

    created_at: AwareDatetime
    previous_submissions: list[Earlier] = []

    @property
    def earlier(self) -> list[Earlier]:
        """The submissions before this one, oldest first."""
        before = [earlier for earlier in self.previous_submissions if earlier.submission_time < self.created_at]
        return sorted(before, key=lambda earlier: earlier.submission_time)

    @property
    def latest_results(self) -> dict[str, Any]:
        """The results of the one just before, or nothing."""
        return (self.earlier[-1].results or {}) if self.earlier else {}

    def uncounted(self) -> list[datetime]:
        """Return the times of the last day's submissions that were refused, or that the grader failed on."""
        extra = self.latest_results.get("extra_data") or {}
        times = [datetime.fromisoformat(text) for text in extra.get("uncounted", [])]
        if extra.get("needs_staff") or extra.get("over_limit"):
            times.append(self.earlier[-1].submission_time)
        return [time for time in times if self.created_at - time < DAY]


def results_if_over_limit(metadata: Metadata, limit: int) -> dict[str, Any] | None:
    """Return the previous results with a notice, or None if this submission is to be graded."""
    uncounted, previous = metadata.uncounted(), metadata.latest_results
    counted = [
        earlier.submission_time
        for earlier in metadata.earlier
        if metadata.created_at - earlier.submission_time < DAY
        and not earlier.autograder_error
        and earlier.submission_time not in uncounted
    ]
    extra = previous.get("extra_data") or {}
    # With no whole results to give back, a refusal would be a zero.
    if len(counted) < limit or not previous.get("tests") or extra.get("needs_staff"):
        return None
    opens = (counted[-limit] + DAY + timedelta(minutes=1)).astimezone(metadata.created_at.tzinfo)
    notice = (
        f"<p><strong>This upload was not graded: the limit is {limit} in 24 hours. These are your previous results. "
        f"You can submit again from {opens:%Y-%m-%d %H:%M} (UTC{opens:%z}).</strong></p>{NOTICE_END}"
    )
    output = notice + str(previous.get("output") or "").split(NOTICE_END)[-1]
    return previous | {"output": output, "output_format": "html", "extra_data": extra | {"over_limit": True}}


def carry_forward(metadata: Metadata, results: dict[str, Any]) -> None:
    """Note in `results` what the next submission needs to know."""
    results["extra_data"]["uncounted"] = [time.isoformat() for time in metadata.uncounted()]
