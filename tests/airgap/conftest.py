import os
import shutil

import pytest
from PIL import Image, ImageDraw

from tests.airgap.namespace import require_namespaces


@pytest.fixture
def offline(llm, home):
    """The variables of a user with no Ollama running. It is on the PATH, and its store has the test model."""
    require_namespaces()
    if not shutil.which("ollama"):
        pytest.skip("ollama is not on the PATH")
    # So small a library would otherwise be searched without Chroma.
    (home / "config.toml").write_text('[models]\nprofile = "cpu"\nthreads = 1\n[library]\nexact_search_up_to = 0\n')
    # What switches a library's own network use off must come from the workstation.
    own = ("HF_", "ORT_", "OLLAMA_HOST", "OLLAMA_NO_CLOUD", "ANONYMIZED_")
    return {
        name: value for name, value in os.environ.items() if not name.startswith(own) and "PROXY" not in name.upper()
    }


@pytest.fixture
def documents(tmp_path):
    """The depth is only in the scan."""
    folder = tmp_path / "documents"
    folder.mkdir()
    scan = Image.new("RGB", (1000, 400), "white")
    ImageDraw.Draw(scan).text((60, 150), "The depth of the Orlock well is 63 metres.", fill="black", font_size=40)
    scan.save(folder / "scan.pdf")
    (folder / "survey.md").write_text("# Survey\n\nThe Orlock well was surveyed by Mara Quennell in the spring.\n")
    (folder / "page.html").write_text(
        '<html><head><link rel="stylesheet" href="http://127.0.0.1:8001/style.css"></head>'
        '<body><p>The pump house is painted green.</p><img src="http://127.0.0.1:8001/pump.png"></body></html>'
    )
    return folder
