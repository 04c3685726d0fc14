"""From stored episodes to rates, comparisons and verdicts. It prints nothing."""
