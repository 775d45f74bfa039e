"""Invented leases, and three questions for each."""

TERM, PETS, START = "How long does the lease last?", "May the tenant keep pets?", "When does the lease begin?"


def lease(flat, term, start, pets):
    return f"# Lease of {flat}\n\nThe lease begins on {start}. The lease lasts {term}.\n\n{pets}\n"


MAY, MAY_NOT = "The tenant may keep pets.", "The tenant may not keep pets."
FILES = {
    "quay.md": lease("the quay flat", "two (2) years", "1 March 2024", MAY),
    "quay copy.md": lease("the quay flat", "two (2) years", "1 March 2024", MAY) + "\n",
    "mill.md": lease("the mill flat", "18 months", "15 January 2025", MAY_NOT),
    "=loft.md": lease("the loft", "24 months", "3 June 2023", MAY),
    "barn-v1.md": lease("the barn", "two years", "9 May 2020", MAY),
    "barn-v2.md": lease("the barn", "ten years", "9 May 2022", MAY),
    "recipe.md": "# Soup\n\nChop the leeks and boil them with salt.\n",
}
