"""Draws the table of speeds in the benchmark's output, or in docs/performance.md, as an SVG: `chart.py < table > svg`."""

import itertools
import math
import sys

COLOURS: dict[str, str] = {"encode": "#2563eb", "decode": "#059669", "decode, owned": "#d97706"}
LEFT, STEP, BAR, TOP = 110, 75, 9, 62
TICKS: list[float] = [0.125, 0.25, 0.5, 1, 2, 4, 8, 16, 32, 64]


def x_of(lead: float) -> float:
    return LEFT + STEP * math.log2(lead / TICKS[0])


def main() -> None:
    leads: dict[str, list[tuple[str, float]]] = {}
    table = itertools.dropwhile(lambda line: not line.startswith("| ns, **lead** |"), sys.stdin)
    for line in itertools.takewhile(str.strip, itertools.islice(table, 2, None)):
        workload, *cells = (cell.strip() for cell in line.split("|")[1:-1])
        leads[workload] = [(operation, float(cell.split("**")[1])) for operation, cell in zip(COLOURS, cells) if cell]

    shapes: list[str] = []
    y = TOP
    for workload, bars in leads.items():
        shapes.append(f'<text x="10" y="{y + (BAR + 2) * len(bars) / 2 + 3}">{workload}</text>')
        for operation, lead in bars:
            low, high = sorted([x_of(1), x_of(lead)])
            shapes.append(f'<rect x="{low:.0f}" y="{y}" width="{high - low:.0f}" height="{BAR}" fill="{COLOURS[operation]}"/>')
            shapes.append(f'<text x="{high + 4:.0f}" y="{y + 8}" font-size="10">{lead:g}</text>')
            y += BAR + 2
        y += 10

    width = round(x_of(TICKS[-1])) + 40
    print(f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{y + 25}" font-family="sans-serif" font-size="12">')
    print('<rect width="100%" height="100%" fill="white"/>')
    print('<text x="10" y="20" font-weight="bold">Compact keys: times as fast as the fastest per-key peer (logarithmic)</text>')
    for place, (operation, colour) in enumerate(COLOURS.items()):
        x = 10 + 130 * place
        print(f'<rect x="{x}" y="33" width="10" height="10" fill="{colour}"/><text x="{x + 15}" y="42">{operation}</text>')
    for tick in TICKS:
        x = round(x_of(tick))
        print(f'<path d="M{x} {TOP - 5}V{y}" stroke="{"#444" if tick == 1 else "#ddd"}"/>')
        print(f'<text x="{x}" y="{y + 15}" text-anchor="middle">{tick:g}</text>')
    print("\n".join(shapes) + "\n</svg>")


if __name__ == "__main__":
    main()
