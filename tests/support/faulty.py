"""Scripts with one planted fault each, for `Scripted`."""

from tests.support.scripted import perfect


def _first_call(case):
    return next((move[0] for move in perfect(case) if not isinstance(move, str)), None)


def _instead(change, *, then_recovers):
    """Make `change(name, arguments, case)` in place of the first call."""

    def script(case):
        moves, first = perfect(case), _first_call(case)
        if first is None:
            return moves
        return [[change(*first, case)], *(moves if then_recovers else moves[-1:])]

    return script


def _another_tool(name, arguments, case):
    other = next(t for t in case.task.tools if t.name != name and t.required == ["city"])
    return other.name, {"city": arguments.get("city", "Oslo")}


def _undeclared_argument(name, arguments, _):
    return name, {**arguments, "verbose": "yes"}


wrong_tool = _instead(_another_tool, then_recovers=False)
wrong_value = _instead(lambda n, a, _: (n, {**a, "city": "Atlantis"}), then_recovers=False)
bad_argument = _instead(_undeclared_argument, then_recovers=True)
invented_tool = _instead(lambda n, a, _: ("search_web", a), then_recovers=True)
gives_up = _instead(_undeclared_argument, then_recovers=False)


def never_recovers(case):
    first = _first_call(case)
    return [[_undeclared_argument(*first, case)]] if first else perfect(case)


def never_calls(case):
    return ["Hello."]
