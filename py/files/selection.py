"""The user's choice of rows: one of a file's tables, and one group of a long table."""

import re

from .blocks import Block
from .choices import ALL_TABLES, NeedsChoice, find_name
from .grid import Grid, cell_at, rough_number
from .shapes import list_names, plain, quoted


def select_table(grid: Grid, blocks: list[Block], titles: list[list[str]], choice: str | None) -> list[int]:
    """The indices of the chosen tables, or else of the longest, if no other is as long or has its titles."""
    lengths, numbers = [len(block.body) for block in blocks], [str(k + 1) for k in range(len(blocks))]
    longest = lengths.index(max(lengths))
    alike = [index for index, names in enumerate(titles) if names == titles[longest]]
    if choice in numbers:
        return [int(choice) - 1]
    if choice == ALL_TABLES or not (choice or alike[1:] or lengths.count(max(lengths)) > 1):
        return alike
    answers = {k: f"{k} from {grid.describe(b.body[0])}" for k, b in zip(numbers[:6], blocks, strict=False)}
    answers |= {ALL_TABLES: "all, joined"} if alike[1:] else {}
    cause = f"There is no table {quoted(choice)}" if choice else f"There are {len(blocks):,} tables"
    raise NeedsChoice(f"{cause}. Choose the table ({'; '.join(answers.values())}).", "table", answers)


def filter_rows(grid: Grid, body: list[int], names: list[str], where: str) -> list[int]:
    """The rows of `body` that meet every condition. Text is compared in any case, and numbers by value."""
    numbers = [str(number + 1) for number in range(max(len(grid.rows[index]) for index in body))]
    for condition in re.split(r";(?=[^;=]*=)", where):
        name, equals, value = (part.strip() for part in condition.partition("="))
        name, is_negated = name.removesuffix("!").strip(), name.endswith("!")
        if not equals or (position := find_name(name, names, numbers)) is None:
            cause = f"{quoted(condition)} is not Column=value for any column"
            raise NeedsChoice(f"{cause}. Choose from {list_names(names or numbers)}.", "where")
        cells = [cell_at(grid.rows[index], position).strip() for index in body]
        key, number, distinct = plain(value).casefold(), rough_number(value), dict.fromkeys(cells)
        equal = {cell for cell in distinct if plain(cell).casefold() == key or rough_number(cell) == number}
        body = [index for index, cell in zip(body, cells, strict=True) if (cell in equal) != is_negated]
        if not (equal and body):
            cause = f"{'Every' if equal else 'No'} row has {quoted(value)} in the column {quoted(name)}"
            raise NeedsChoice(f"{cause}. Choose from {list_names(list(distinct))}.", "where")
    return body
