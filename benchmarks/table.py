"""Prints results as a Markdown table."""


def print_table(heading, rows):
    """`rows` maps each row's name to its cells, and those map each column's heading to a value."""
    columns = [heading, *next(iter(rows.values()))]
    lines = [
        columns,
        ["---"] + ["--:"] * (len(columns) - 1),
        *([name, *row.values()] for name, row in rows.items()),
    ]
    print(*(f"| {' | '.join(map(str, line))} |" for line in lines), "", sep="\n")
