"""The examples in the OpenAPI document. The replies are shortened: they leave out plans."""

from typing import Any

from fastapi.openapi.models import Example

_SNAPSHOT = "0123456789abcdef" * 4

QUESTIONS: dict[str, Example] = {
    "plain": {"summary": "A question", "value": {"question": "How many customers are in Italy?"}},
    "dated": {
        "summary": "With a fixed date and a limit",
        "value": {
            "question": "Which orders were placed last month?",
            "today": "2025-06-30",
            "limit": 10,
        },
    },
}

REPLIES: dict[str, dict[str, Any]] = {
    "answered": {
        "summary": "An answer",
        "value": {
            "format": 1,
            "status": "answered",
            "question": "How many customers are in Italy?",
            "snapshot": _SNAPSHOT,
            "live": False,
            "origin": "question",
            "route": {"kind": "count", "reason": "It counts customers."},
            "reading": "How many customers whose country is Italy are there?",
            "text": "There is 1 customer whose country is Italy.",
            "columns": [{"name": "count", "type": "number"}],
            "rows": [[1]],
            "row_count": 1,
            "truncated": False,
            "steps": [
                {
                    "text": "Customers whose country is Italy",
                    "value": 1,
                    "evidence": {
                        "count": 1,
                        "rows": [{"source": "customers.csv", "locator": "line 14"}],
                    },
                }
            ],
            "notes": [],
        },
    },
    "refused": {
        "summary": "A refusal",
        "value": {
            "format": 1,
            "status": "refused",
            "question": "How many custmers are there?",
            "snapshot": _SNAPSHOT,
            "live": False,
            "origin": "question",
            "route": {"kind": "none", "reason": "There is no plan."},
            "text": 'The word "custmers" is not known.',
            "refusal": {
                "code": "unknown_term",
                "message": 'The word "custmers" is not known.',
                "span": [9, 17],
                "candidates": [{"text": "customers"}],
                "suggestions": ["How many customers are there?"],
            },
        },
    },
}
