"""The findings of a check-up, and how a measured value is graded."""

from typing import Literal

from server.web.models import ApiModel

Grade = Literal["good", "warning", "fault", "unknown"]


class Finding(ApiModel):
    topic: str
    verdict: Grade
    text: str
    cure: str = ""

    @property
    def is_trouble(self) -> bool:
        return self.verdict in ("warning", "fault")


class Checkup(ApiModel):
    findings: list[Finding]


def finding(topic: str, verdict: Grade, text: str, cure: str = "") -> Finding:
    """Returns a finding, without its cure if the verdict is good."""
    return Finding(topic=topic, verdict=verdict, text=text, cure="" if verdict == "good" else cure)


def graded(value: float, *, warning_below: float, fault_below: float) -> Grade:
    return "fault" if value < fault_below else "warning" if value < warning_below else "good"
