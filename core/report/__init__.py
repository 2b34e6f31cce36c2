"""The reports, each of which shows a result as one self-contained HTML page."""
