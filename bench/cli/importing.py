"""`bench bfcl`."""


def bfcl() -> None:
    raise NotImplementedError
