"""JSON: all that `ask --json` gives, with the report's lines, and what joins the sources to the provenance graph."""

import json

from workstation.runs.result import Run, evidence_json

FORMAT = 1


def render(run: Run) -> bytes:
    sources = [
        {
            **source.to_json(),
            "document": source.document.id,
            "doi": source.document.meta.doi,
            "citation_key": source.document.meta.citation_key,
        }
        for source in run.sources
    ]
    sections = [
        {
            "title": section.title,
            "style": section.style,
            "columns": section.columns,
            "lines": [
                {
                    "label": line.label,
                    "text": line.text,
                    "quoted": line.quoted,
                    "note": line.note,
                    "evidence": [
                        {**evidence_json(run.sources, one), "place": str(one.place), "passage": one.passage.id}
                        for one in line.evidence
                    ],
                }
                for line in section.lines
            ],
        }
        for section in run.sections
    ]
    whole = {"format": FORMAT, **run.to_json(), "sources": sources, "sections": sections}
    return (json.dumps(whole, indent=2) + "\n").encode()
