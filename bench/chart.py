"""A bar for each ratio, as SVG."""

from html import escape
from math import ceil

LABEL_WIDTH = 290
BAR_WIDTH = 400
ROW_HEIGHT = 24
TOP = 34


def draw(ratios: dict[str, float]) -> str:
    unit = BAR_WIDTH / ceil(max(ratios.values()))
    bottom = TOP + ROW_HEIGHT * len(ratios)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{LABEL_WIDTH + BAR_WIDTH + 50}" height="{bottom + 24}"'
        ' font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="{LABEL_WIDTH}" y="20" font-weight="bold">minphp\'s speed, as a multiple of its peer\'s</text>',
    ]
    for row, (label, ratio) in enumerate(ratios.items()):
        y = TOP + ROW_HEIGHT * row
        parts += [
            f'<text x="{LABEL_WIDTH - 8}" y="{y + 14}" text-anchor="end">{escape(label)}</text>',
            f'<rect x="{LABEL_WIDTH}" y="{y}" width="{ratio * unit:.0f}" height="18" fill="#4f7cac"/>',
            f'<text x="{LABEL_WIDTH + max(ratio, 1) * unit + 5:.0f}" y="{y + 14}">{ratio:.1f}x</text>',
        ]
    par = f"{LABEL_WIDTH + unit:.0f}"
    parts += [
        f'<line x1="{par}" x2="{par}" y1="{TOP - 4}" y2="{bottom}" stroke="black" stroke-dasharray="3"/>',
        f'<text x="{par}" y="{bottom + 16}" text-anchor="middle">the peer</text>',
        "</svg>\n",
    ]
    return "\n".join(parts)
