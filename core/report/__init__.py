"""From a result to one self-contained HTML page."""
