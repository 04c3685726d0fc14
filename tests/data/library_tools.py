"""Five tools, as a user might have them."""

import datetime
from typing import Literal

from pydantic import BaseModel, Field

SHELF = {"B-17": "The Salt Road"}


class Member(BaseModel):
    card: str = Field(pattern=r"^M\d{5}$", description="The number on the library card")


def search_books(query: str, kind: Literal["novel", "poetry", "any"] = "any") -> list[str]:
    """Search the catalogue. Use when the book's id is unknown.

    Args:
        query: Words of the title.
        kind: The shelf to search.
    """
    return [id for id, title in SHELF.items() if query.lower() in title.lower()]


def get_book(book_id: str) -> dict:
    """Look up one book's title. Not for searching.

    Args:
        book_id: As the catalogue gives it.
    """
    return {"title": SHELF[book_id]}


async def reserve(book_id: str, member: Member) -> str:
    """Put a book aside, only when asked to.

    :param book_id: The book to put aside.
    """
    return f"{book_id} is held for {member.card}"


def renew_loan(loan_id: int, until: datetime.date) -> dict:
    """Extend a loan. Use when the member wants more time.

    Parameters
    ----------
    loan_id : int
        The loan's number.
    until : date
        The new last day.
    """
    return {"weekday": until.strftime("%A")}


def opening_hours() -> str:
    """Today's opening hours. Not for other days."""
    return "9 to 5"
