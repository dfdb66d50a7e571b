"""The track chart, in the manner of an official history."""

from game.review.chart.drawing import track_chart
from game.review.chart.printing import chart_pdf, chart_png, chart_svg

__all__ = ["chart_pdf", "chart_png", "chart_svg", "track_chart"]
