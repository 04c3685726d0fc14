"""`bench check`."""


def check() -> None:
    raise NotImplementedError
