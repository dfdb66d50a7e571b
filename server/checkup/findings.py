"""What the doctor says."""

from typing import Literal

from server.web.models import ApiModel

Verdict = Literal["good", "warning", "fault", "unknown"]


class Finding(ApiModel):
    topic: str
    verdict: Verdict
    text: str
    cure: str = ""

    @property
    def is_trouble(self) -> bool:
        return self.verdict in ("warning", "fault")


class Checkup(ApiModel):
    findings: list[Finding]


def finding(topic: str, verdict: Verdict, text: str, cure: str = "") -> Finding:
    """All is well with a good one, so it has no cure."""
    return Finding(topic=topic, verdict=verdict, text=text, cure="" if verdict == "good" else cure)


def graded(value: float, *, warning_below: float, fault_below: float) -> Verdict:
    return "fault" if value < fault_below else "warning" if value < warning_below else "good"
