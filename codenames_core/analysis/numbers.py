"""How many digits a result is shown with."""


def figure(value: float | None, signed: bool = False) -> str:
    if value is None or value != value:
        return "n/a"
    digits = 3 if 0.0005 <= abs(value) < 0.05 else 2
    return f"{round(value, digits) + 0.0:{'+' if signed else ''}.{digits}f}"
