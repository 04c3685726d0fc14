"""`bench score`."""


def score() -> None:
    raise NotImplementedError
