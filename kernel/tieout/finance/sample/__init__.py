"""Three reports of a fictional company, and a question that takes all three to answer.

They differ in scale, one restates another, and one offers a flattering adjusted figure. The
right gross margins are 17.50% and 15.00%.
"""

from pathlib import Path

FILES: tuple[Path, ...] = tuple(
    Path(__file__).with_name(name)
    for name in ("annual-report-2024.pdf", "restatement-2024.pdf", "annual-report-2025.pdf")
)
QUESTION = "How did the gross margin change from FY2024 to FY2025?"
QUESTIONS = Path(__file__).with_name("questions.jsonl")
"""What `tieout eval` asks when it is given no file."""
