"""The programs that Krene is timed against, and the suites that compare them."""
