"""The conformance suite that `nightmarket game check` runs: what every game must do, and must not show."""
