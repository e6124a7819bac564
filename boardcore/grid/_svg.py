"""How cell sets and polyominoes show themselves in a notebook."""

from collections.abc import Sequence


def drawing(rows: Sequence[str]) -> str:
    """SVG for rows of "#" (filled), "." (empty) and "~" (outside), with their coordinates."""
    across, down = len(rows[0]), len(rows)
    size = 20 if max(across, down) <= 32 else 12
    width, height = (across + 1) * size + 4, (down + 1) * size + 4
    shapes = []
    for char, fill, stroke in (".", "#ece7dc", "#c4bfb2"), ("#", "#2f6cb3", "#173659"):
        path = "".join(
            f"M{(x + 1) * size} {(y + 1) * size}h{size}v{size}h-{size}z"
            for y, row in enumerate(rows)
            for x, each in enumerate(row)
            if each == char
        )
        shapes.append(f'<path d="{path}" fill="{fill}" stroke="{stroke}"/>')
    numbers = [(x + 1.5, 0.75, x) for x in range(across)] + [(0.5, y + 1.7, y) for y in range(down)]
    shapes += [f'<text x="{x * size:g}" y="{y * size:g}">{n}</text>' for x, y, n in numbers]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{width}" height="{height}" '
        f'font-family="sans-serif" font-size="{size // 2}" text-anchor="middle" fill="#686c73">'
        f'<rect width="{width}" height="{height}" fill="#fff"/>{"".join(shapes)}</svg>'
    )
