"""`pytest -m live`: a real model, however small, through the real graph."""

import pytest

from agents.executor import AgentExecutor
from tests.word.papers import lines

pytestmark = pytest.mark.live


def test_a_real_model_writes_a_document(ambient_model_variables, monkeypatch, tmp_path):
    if not any(ambient_model_variables.values()):
        pytest.skip("no model is set")
    limits = {"MAX_OUTPUT_TOKENS": "350", "MODEL_TIMEOUT": "900", "MODEL_TIME_LIMIT": "1800"}
    if ambient_model_variables["OPENAI_BASE_URL"].startswith("http://"):  # small and slow
        ambient_model_variables = ambient_model_variables | {
            f"SPECDESK_{k}": v for k, v in limits.items()
        }
    for name, value in ambient_model_variables.items():
        monkeypatch.setenv(name, value)
    (notes := tmp_path / "notes.txt").write_text("Boiler B-1 gives 1,399 MBH. 1,440 is required.")
    with AgentExecutor() as executor:
        written = executor.write(
            "Write a short memo on why boiler B-1 is too small.", files=[notes]
        )
    found = lines(written.content)
    print(written.as_json())
    assert found[0][0] == "Title" and "Heading 1" in dict(found)
    assert sum(len(text.split()) for style, text in found if not style.startswith("Head")) > 15
    assert 1 <= len(written.scores) <= 3 and written.tokens > 0
    assert {source["source"] for source in written.sources} <= {"notes.txt"}
