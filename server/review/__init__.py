"""A review as the things that people take away: a page, a chart and tables."""
